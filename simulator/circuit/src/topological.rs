//! A topological sort of parts that depend on each other through nets.

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    Open,
    Done,
}

/// Each part's place in the order, or else the parts of a loop. The nodes are the parts and then the
/// nets. Going depth first puts a part soon after its drivers.
pub(crate) fn ranks(
    parts: usize,
    nets: usize,
    nth_dependency: impl Fn(usize, usize) -> Option<usize>,
) -> Result<Vec<usize>, Vec<usize>> {
    let mut marks = vec![Mark::New; parts + nets];
    let (mut ranks, mut next_rank) = (vec![0; parts], 0);
    // The open nodes, each with how many of its dependencies have been seen.
    let mut path = Vec::new();
    for root in 0..parts {
        if marks[root] == Mark::New {
            marks[root] = Mark::Open;
            path.push((root, 0));
        }
        while let Some(&mut (node, ref mut seen)) = path.last_mut() {
            let Some(dependency) = nth_dependency(node, *seen) else {
                marks[node] = Mark::Done;
                if node < parts {
                    (ranks[node], next_rank) = (next_rank, next_rank + 1);
                }
                path.pop();
                continue;
            };
            *seen += 1;
            if marks[dependency] == Mark::Open {
                let nodes = path.iter().rev().map(|&(node, _)| node);
                let nodes = nodes.take_while(|&node| node != dependency).chain([dependency]);
                return Err(nodes.filter(|&node| node < parts).collect());
            } else if marks[dependency] == Mark::New {
                marks[dependency] = Mark::Open;
                path.push((dependency, 0));
            }
        }
    }
    Ok(ranks)
}
