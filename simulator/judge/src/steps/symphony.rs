//! Takes a Symphony through the steps.

use rustc_hash::FxHashMap;
use symphony_circuit::{Circuit, ComponentKind, Error, Foundry, Link, Netlist, Problem};
use symphony_machine::Encodings;

use crate::check::{Checker, Progress};
use crate::locate::{design::Design, trace::Slice};
use crate::repair::component::Change;
use crate::repair::{edit::Edit, example::Example, search::Search};
use crate::task::symphony::inspect::{self, Defect};
use crate::task::symphony::stage::{Scope, Stage};
use crate::task::symphony::{Symphony, built, program::FULL_MEMORY, timing};
use crate::task::{Case, Subject, Task, Unjudged};
use crate::tell::{self, diagnosis::Diagnosis, snapshot::Snapshot};

/// Compares a circuit with a right CPU for the instruction set that `encodings` stands for, and looks
/// for the cause of any difference. At a stage, only its instructions count; with none, only those
/// that are built. `progress` is called often, so it should be quick.
pub fn diagnose(
    circuit: &Circuit,
    foundry: &Foundry,
    encodings: &Encodings,
    stage: Option<Stage>,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis, Unjudged> {
    let saved = match Netlist::new(circuit, foundry) {
        Err(error) if error.problem != Problem::Loop => return Err(Unjudged::Circuit(error)),
        saved => saved,
    };
    let design = Design::new(circuit, foundry);
    let missing_from = |design: &Design| {
        let has_loose_wire = saved.is_err() || has_loose_wire(design);
        let netlist = design.netlist_without_loops();
        netlist.map_or(Vec::new(), |it| built::missing(&it, encodings, has_loose_wire))
    };
    let mut scope = Scope { stage, missing: missing_from(&design) };
    scope.missing.retain(|it| stage.is_none_or(|stage| it.stage() <= stage));
    let (mut diagnosis, repaired) = examine(&design, &saved, encodings, &scope, progress)?;
    if !diagnosis.passes() && !scope.missing.is_empty() {
        // A mistake can hide a feature, which its repair then brings to light.
        let (count, still_missing) = (scope.missing.len(), missing_from(&repaired));
        scope.missing.retain(|it| still_missing.contains(it));
        if scope.missing.len() < count {
            diagnosis = examine(&design, &saved, encodings, &scope, progress)?.0;
        }
    }
    if diagnosis.passes() || diagnosis.is_mended {
        diagnosis.add_not_built(scope, encodings);
    }
    if stage.is_none_or(|it| it >= Stage::DEVICES) {
        diagnosis.add_unchecked(encodings.additions().iter().map(|it| &it.mnemonic));
    }
    Ok(diagnosis)
}

/// Whether a wire ends where there is no pin and no other wire.
fn has_loose_wire(design: &Design) -> bool {
    design.schematics.iter().any(|schematic| {
        let ends = schematic.saved.circuit.wires.iter().filter_map(|wire| wire.ends()).flatten();
        let mut counts = FxHashMap::from_iter(schematic.pins.iter().map(|pin| (pin.point, 1)));
        ends.for_each(|point| *counts.entry(point).or_insert(0) += 2);
        counts.into_values().any(|count: usize| count == 2)
    })
}

/// The diagnosis for one scope, and the design with the likeliest repairs.
fn examine(
    design: &Design,
    saved: &Result<Netlist, Error>,
    encodings: &Encodings,
    scope: &Scope,
    progress: &mut dyn FnMut(Progress),
) -> Result<(Diagnosis, Design), Unjudged> {
    let mut design = design.clone();
    let mut diagnosis = Diagnosis::new(Snapshot::new(&design));
    if let Some(ports) = saved.as_ref().ok().and_then(inspect::unstacked_ports) {
        diagnosis.findings.push(tell::defects::unstacked(ports));
        return Ok((diagnosis, design));
    }
    let netlist = design.netlist_without_loops().map_err(Unjudged::Circuit);
    let inspected = netlist.and_then(|it| Ok((Symphony::new(&it, encodings, scope)?, it)));
    if let (Err(_), Err(error)) = (&inspected, saved) {
        diagnosis.findings.push(tell::defects::unbroken_loop(error));
        return Ok((diagnosis, design));
    }
    let (mut task, netlist) = inspected?;
    let language = &task.spec.language;
    diagnosis.checked = tell::opcodes::checked(task.cases().len(), language);
    for defect in &task.defects {
        let repair = repair_of(defect, &design, &netlist);
        diagnosis.add_defect(defect, &netlist, &design, repair.as_slice(), language);
        design = repair.iter().fold(design, |design, edit| edit.apply(&design));
    }
    diagnosis.is_mended = diagnosis.findings.iter().all(|it| !it.repairs.is_empty());

    let mut search = Search::new(Checker::new(&task, progress));
    match saved {
        Err(error) => {
            let repairs = search.break_loop(&design, &Slice::of_loop(&design, error));
            diagnosis.is_mended &= !repairs.is_empty();
            diagnosis.add_loop(error, &design, &repairs, language);
        }
        Ok(netlist) => {
            design = run_programs(&mut search, &design, &mut diagnosis)?;
            diagnosis.add_guesses(netlist);
        }
    }
    if diagnosis.passes() && task.layout.register_file.is_none() && encodings.is_stock_layout() {
        task.layout.register_file = inspect::register_file(&netlist, encodings);
        look_into_registers(&mut Checker::new(&task, progress), &design, &mut diagnosis);
    }
    Ok((diagnosis, design))
}

/// Notes it if a CPU that runs programs right fails once its register file is compared.
fn look_into_registers(
    checker: &mut Checker<Symphony>,
    design: &Design,
    diagnosis: &mut Diagnosis,
) {
    let task = checker.task;
    if let Some(cpu) = task.layout.register_file.and_then(|_| design.subject(task))
        && let Some(case) = task.sample().iter().find(|it| !checker.passes(&cpu, it))
    {
        let case = task.simplify(case, &mut |it| checker.failing_tick(&cpu, it));
        diagnosis.add_lost_level(task, &checker.record(&cpu, &case));
    }
}

fn repair_of(defect: &Defect, design: &Design, netlist: &Netlist) -> Option<Edit> {
    let (origin, change) = match *defect {
        Defect::TooSmall { ram, .. } => (ram, Change::Size(FULL_MEMORY)),
        Defect::UnlinkedScreen { screen, link: Some(Link { target, inner, .. }) } => {
            (screen, Change::Link { target, inner })
        }
        _ => return None,
    };
    Some(Edit::Component(design.id(netlist, origin), change))
}

/// Adds the mistakes that the programs show, and gives the design with their likeliest repairs.
fn run_programs(
    search: &mut Search<Symphony>,
    design: &Design,
    diagnosis: &mut Diagnosis,
) -> Result<Design, Unjudged> {
    let task = search.checker.task;
    let subject = design.subject(task).ok_or(Unjudged::Fetch)?;
    let Some(evidence) = search.checker.examine(subject.clone()) else { return Ok(design.clone()) };
    if let Some(table) = inspect::lookup_table(&subject.netlist, &task.layout) {
        return Err(Unjudged::Table(table.into()));
    }
    if is_late_by_design(&mut search.checker, design, &subject) {
        return Err(Unjudged::Timing);
    }
    let runs_nothing = !evidence.passing.iter().any(|it| it.is_telling());
    let mistakes = search.mistakes(design, evidence, 0);
    if runs_nothing && !task.has_level_fetch && !mistakes[0].has_lead {
        return Err(Unjudged::NotSymphony);
    }
    if !mistakes.last().is_some_and(|it| it.is_last) {
        diagnosis.is_mended = false;
        diagnosis.add_caveats(task, &subject.netlist, search.is_spent());
    }
    for (index, mistake) in mistakes.iter().enumerate() {
        let example = Example::new(&mut search.checker, mistake);
        diagnosis.add_explained(task, mistake, &example, index == 0);
    }
    let repairs = mistakes.iter().filter_map(|it| it.repairs.first());
    Ok(repairs.fold(design.clone(), |design, edit| edit.apply(&design)))
}

/// Whether it is late by design. One that works once its RAMs have no pipelines has a wrong setting.
fn is_late_by_design(checker: &mut Checker<Symphony>, design: &Design, cpu: &Subject) -> bool {
    if !is_late(checker, cpu) {
        return false;
    }
    let rams = design.ids().filter(|&id| design.component(id).kind == ComponentKind::RAM);
    let edits = rams.map(|ram| Edit::Component(ram, Change::NoPipeline));
    let fast = edits.fold(design.clone(), |design, edit| edit.apply(&design));
    let Some(fast) = fast.subject(checker.task) else { return true };
    let sample = checker.task.sample();
    is_late(checker, &fast)
        || 2 * sample.iter().filter(|it| checker.passes(&fast, it)).count() < sample.len()
}

/// Whether some instruction has the right effects, but in later ticks than on a Symphony.
fn is_late(checker: &mut Checker<Symphony>, cpu: &Subject) -> bool {
    let Symphony { spec, layout, .. } = checker.task;
    timing::has_more_state(&cpu.netlist, spec)
        && timing::programs(spec).any(|program| {
            let judge = timing::lateness(layout, &program);
            checker.run(cpu, &program, timing::PATIENCE * program.ticks(), judge) == Some(true)
        })
}
