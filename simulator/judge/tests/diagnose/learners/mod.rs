//! Mistakes as learners of the game make them, which the example `learners` measures.
//!
//! A model wrote and labelled them, with no sight of the search for repairs. One set is for tuning
//! the diagnosis. The other measures it only while nobody who tunes it has read `held_out/`.

pub mod bases;
mod held_out;
mod sheet;
mod tuning;

use symphony_circuit::{Component, ComponentPlace};

use self::bases::Base;
use self::sheet::Sheet;
use crate::seeded::save::Save;

const OVERTURE: &str = "overture_5_conditionals";

#[derive(Clone, Copy)]
pub struct Mistake {
    pub name: &'static str,
    /// What the learner did.
    pub sentence: &'static str,
    /// The [`Base`], and after a slash the custom component, if the mistake lies in one.
    circuit: &'static str,
    /// The right place: the components that were changed or wrongly added, and for something
    /// missing those on either side of the gap.
    places: &'static str,
    edit: fn(&mut Sheet),
}

const fn mistake(
    name: &'static str,
    circuit: &'static str,
    places: &'static str,
    sentence: &'static str,
    edit: fn(&mut Sheet),
) -> Mistake {
    Mistake { name, sentence, circuit, places, edit }
}

impl Mistake {
    pub fn base(&self) -> &'static str {
        self.circuit.split_once('/').map_or(self.circuit, |(base, _)| base)
    }

    /// The base with this mistake, and the components that count as its place.
    pub fn make(&self, base: &Base) -> (Save, Vec<ComponentPlace>) {
        let custom = self.circuit.split_once('/').map(|(_, name)| name.to_owned());
        let index = base.save.circuits.iter().position(|it| it.0 == custom).unwrap();
        let (mut save, foundry) = (base.save.clone(), base.save.foundry());
        let names = if custom.is_none() { &base.names[..] } else { &[] };
        let mut sheet = Sheet::new(&base.save.circuits[index].1, &foundry, names);
        (self.edit)(&mut sheet);
        save.circuits[index].1 = sheet.finish();
        let place = |Component { kind, id, label, position, .. }| ComponentPlace {
            kind,
            id,
            label,
            position,
            circuit: custom.clone(),
        };
        (save, sheet.components(self.places).into_iter().map(place).collect())
    }
}

/// The tuning set and the held-out set, each in the order of its bases.
pub fn sets() -> [Vec<Mistake>; 2] {
    [tuning::ALL, held_out::ALL].map(|lists| {
        let mut set = lists.concat();
        set.sort_by_key(|it| (it.base(), it.name));
        set
    })
}

/// One in a level's solution must also lose the level.
#[test]
fn every_mistake_builds_and_differs_from_its_base() {
    use std::collections::BTreeSet;

    use symphony_circuit::{Circuit, Netlist, Problem};
    use symphony_judge::Outcome;

    let mut names = BTreeSet::new();
    for mistake in sets().concat() {
        let (name, base) = (mistake.name, Base::named(mistake.base()));
        assert!(names.insert(name) && mistake.sentence.ends_with('.'), "{name}");
        let (save, _) = mistake.make(&base);
        assert!(save.circuits != base.save.circuits, "{name} changes nothing");
        for (_, circuit) in &save.circuits {
            let read = Circuit::from_bytes(&circuit.to_bytes()).unwrap();
            assert_eq!(read.wires.len(), circuit.wires.len(), "{name}");
        }
        if let Err(error) = Netlist::new(save.main(), &save.foundry()) {
            assert!(matches!(error.problem, Problem::Loop), "{name}: {error}");
        } else if let Some(level) = base.level {
            assert_eq!(crate::parts::judge(level, &save).outcome, Outcome::Lost, "{name}");
        }
    }
    assert_eq!(sets().map(|set| set.len()), [120, 60]);
}
