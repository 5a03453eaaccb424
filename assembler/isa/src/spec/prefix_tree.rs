//! Finds which of many keys a text starts with.

/// A trie over bytes.
#[derive(Debug)]
pub(crate) struct PrefixTree<T> {
    nodes: Vec<Node<T>>,
}

#[derive(Debug)]
struct Node<T> {
    children: Vec<(u8, usize)>,
    value: Option<T>,
}

impl<T> Default for PrefixTree<T> {
    fn default() -> Self {
        Self { nodes: vec![Node { children: Vec::new(), value: None }] }
    }
}

impl<T> PrefixTree<T> {
    /// The value of `key`, which is `value` unless it already had one.
    pub fn get_or_insert(&mut self, key: &[u8], value: T) -> &mut T {
        let mut node = 0;
        for &byte in key {
            node = self.child(node, byte).unwrap_or_else(|| {
                let child = self.nodes.len();
                self.nodes.push(Node { children: Vec::new(), value: None });
                self.nodes[node].children.push((byte, child));
                child
            });
        }
        self.nodes[node].value.get_or_insert(value)
    }

    /// The length and value of each key that `text` starts with, shortest first.
    pub fn prefixes_of<'a>(&'a self, text: &[u8]) -> impl Iterator<Item = (usize, &'a T)> {
        let mut bytes = text.iter();
        std::iter::successors(Some(0), move |&node| self.child(node, *bytes.next()?))
            .enumerate()
            .filter_map(|(length, node)| Some((length, self.nodes[node].value.as_ref()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 1 && self.nodes[0].value.is_none()
    }

    fn child(&self, node: usize, byte: u8) -> Option<usize> {
        self.nodes[node].children.iter().find(|child| child.0 == byte).map(|child| child.1)
    }
}
