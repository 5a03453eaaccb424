//! Takes a Symphony through the steps.

use symphony_circuit::{Circuit, ComponentKind, Error, Foundry, Link, Netlist, Problem};
use symphony_machine::Encodings;

use super::any::gap_of;
use crate::check::{Checker, Evidence, Progress};
use crate::locate::{design::Design, rank::Reason, trace::Slice};
use crate::repair::component::Change;
use crate::repair::search::{Mistake, Search};
use crate::repair::{edit::Edit, example::Example};
use crate::task::symphony::compare::Symptom;
use crate::task::symphony::inspect::{self, Defect};
use crate::task::symphony::stage::{Feature, Scope, Stage};
use crate::task::symphony::{RamData, Symphony, built, order, program::FULL_MEMORY, timing};
use crate::task::{Case, Failure, Gap, Run, Subject, Task, Unjudged};
use crate::tell::{self, diagnosis::Diagnosis, snapshot::Snapshot};

/// Compares a circuit with a right CPU for the instruction set that `encodings` stands for, and looks
/// for the cause of any difference. At a stage, only its instructions count; with none, only those
/// that are built. `data` gives what a RAM that holds a table starts with. `progress` is called
/// often, so it should be quick.
pub fn diagnose(
    circuit: &Circuit,
    foundry: &Foundry,
    data: RamData,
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
        let has_loose_wire =
            saved.is_err() || design.schematics.iter().any(|it| !it.loose_ends().is_empty());
        let netlist = design.netlist_without_loops();
        netlist.map_or(Vec::new(), |it| built::missing(&it, encodings, has_loose_wire))
    };
    let mut scope = Scope { stage, missing: missing_from(&design) };
    scope.missing.retain(|it| stage.is_none_or(|stage| it.stage() <= stage));
    let (mut diagnosis, repaired) = examine(&design, &saved, data, encodings, &scope, progress)?;
    if !diagnosis.passes() && !scope.missing.is_empty() {
        // A mistake can hide a feature, which its repair then brings to light.
        let (count, still_missing) = (scope.missing.len(), missing_from(&repaired));
        scope.missing.retain(|it| still_missing.contains(it));
        if scope.missing.len() < count {
            diagnosis = examine(&design, &saved, data, encodings, &scope, progress)?.0;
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

/// The diagnosis for one scope, and the design with the likeliest repairs.
fn examine(
    design: &Design,
    saved: &Result<Netlist, Error>,
    data: RamData,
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
    let inspected = netlist.and_then(|it| Ok((Symphony::new(&it, encodings, scope, data)?, it)));
    if let (Err(_), Err(error)) = (&inspected, saved) {
        diagnosis.findings.push(tell::defects::unbroken_loop(error));
        return Ok((diagnosis, design));
    }
    let (mut task, netlist) = inspected?;
    let language = &task.spec.language;
    diagnosis.checked = tell::opcodes::checked(task.cases().len(), language);
    diagnosis.proved = tell::proof::of_forms(language);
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
            if let Some(repair) = repairs.first() {
                diagnosis.gap = gap_of(&task, &repair.apply(&design));
            }
        }
        Ok(netlist) => {
            let cpu = design.subject(&task).ok_or(Unjudged::Fetch)?;
            if let Some(evidence) = search.checker.examine(cpu.clone()) {
                if let Some(&(ram, _)) = task.tables.iter().find(|(_, data)| data.is_none()) {
                    let table = cpu.netlist.place(inspect::ram_origin(&cpu.netlist, ram));
                    return Err(Unjudged::Table(table.into()));
                }
                if let Some(late) = late_task(&mut search.checker, &design, &cpu, scope) {
                    design = judge_late(&late, &design, scope, &mut diagnosis, progress)?;
                    diagnosis.add_guesses(netlist);
                    return Ok((diagnosis, design));
                }
                let may_be_late = !scope.is_in_step()
                    && runs_nothing(&evidence)
                    && timing::has_more_state(&cpu.netlist, &task.spec);
                let mistakes = find_mistakes(&mut search, &design, evidence);
                let is_doubtful = may_be_late && !mistakes.as_ref().is_ok_and(|it| is_slip(it));
                design = match is_doubtful
                    .then(|| mend_as_late(&task, &design, scope, &mut diagnosis))
                {
                    Some(Some(repaired)) => repaired,
                    _ => add_mistakes(&mut search, &design, &mistakes?, &mut diagnosis),
                };
                if diagnosis.is_mended {
                    diagnosis.gap = gap_of(&task, &design);
                }
            } else {
                diagnosis.gap = search.checker.gap.take();
            }
            diagnosis.add_guesses(netlist);
        }
    }
    // A smaller memory has a note of its own.
    if diagnosis.passes() && task.spec.main.size == FULL_MEMORY {
        let task = task.of_whole_counter();
        if let Some(run) = first_failure(&task, &design) {
            diagnosis.add_narrow_counter(&task, &run);
        }
    }
    if diagnosis.passes() && task.layout.register_file.is_none() && encodings.is_stock_layout() {
        task.layout.register_file = inspect::register_file(&netlist, encodings);
        if let Some(run) = task.layout.register_file.and_then(|_| first_failure(&task, &design)) {
            diagnosis.add_lost_level(&task, &run);
        }
    }
    Ok((diagnosis, design))
}

/// Where a CPU that runs programs right fails a stricter task.
fn first_failure(task: &Symphony, design: &Design) -> Option<Run<Symphony>> {
    let (cpu, progress) = (design.subject(task)?, &mut drop);
    let mut checker = Checker::new(task, progress);
    let case = task.sample().iter().find(|it| !checker.passes(&cpu, it))?;
    let case = task.simplify(case, &mut |it| checker.failing_tick(&cpu, it));
    Some(checker.record(&cpu, &case))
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

/// Judges a CPU that does not do an instruction in each tick, and gives it with its likeliest repairs.
fn judge_late(
    task: &Symphony,
    design: &Design,
    scope: &Scope,
    diagnosis: &mut Diagnosis,
    progress: &mut dyn FnMut(Progress),
) -> Result<Design, Unjudged> {
    if scope.is_in_step() {
        diagnosis.add_late_at_stage();
        return Ok(design.clone());
    }
    // These are looked for within one tick, so a pipeline may hide them.
    let mut hidden = [Feature::Alu, Feature::Immediates, Feature::Counter].into_iter();
    let forms = task.spec.language.encodings.forms();
    if hidden
        .any(|it| scope.missing.contains(&it) && forms.iter().any(|of| it.is_needed_by(of.form)))
    {
        return Err(Unjudged::Timing);
    }
    diagnosis.checked = tell::opcodes::checked(task.cases().len(), &task.spec.language);
    diagnosis.gap = Some(Gap::Late);
    diagnosis.add_late();
    let mut search = Search::new(Checker::new(task, progress));
    let cpu = design.subject(task).ok_or(Unjudged::Fetch)?;
    let Some(evidence) = search.checker.examine(cpu.clone()) else { return Ok(design.clone()) };
    if may_be_right(&mut search.checker, &evidence) {
        return Err(Unjudged::Timing);
    }
    let mistakes = find_mistakes(&mut search, design, evidence)?;
    Ok(add_mistakes(&mut search, design, &mistakes, diagnosis))
}

/// Whether one repair is enough, and throws nothing away.
fn is_slip(mistakes: &[Mistake<Symphony>]) -> bool {
    let [Mistake { design, repairs, is_last: true, .. }] = mistakes else { return false };
    let unused = |it: &Design| {
        it.dead_components() + it.schematics.iter().map(|it| it.removed.len()).sum::<usize>()
    };
    unused(&repairs[0].apply(design)) <= unused(design)
}

/// A CPU that runs no program may be meant to take several ticks. If a slip is all that keeps it from
/// that, this adds the slip, and gives the repaired design.
fn mend_as_late(
    task: &Symphony,
    design: &Design,
    scope: &Scope,
    diagnosis: &mut Diagnosis,
) -> Option<Design> {
    let (late, progress) = (task.in_order(scope), &mut drop);
    let mut search = Search::new(Checker::new(&late, progress));
    let evidence = search.checker.examine(design.subject(&late)?)?;
    let mistakes = find_mistakes(&mut search, design, evidence).ok().filter(|it| is_slip(it))?;
    let repaired = mistakes[0].repairs[0].apply(design).subject(task)?;
    is_late(&mut Checker::new(task, &mut drop), &repaired).then(|| {
        diagnosis.checked = tell::opcodes::checked(late.cases().len(), &late.spec.language);
        diagnosis.add_late();
        add_mistakes(&mut search, design, &mistakes, diagnosis)
    })
}

/// Whether a CPU that fails may only be slower than the checks allow, or keep its stores in a cache.
/// A repair would prove nothing then, as it might just take the delay or the cache away.
fn may_be_right(checker: &mut Checker<Symphony>, evidence: &Evidence<Symphony>) -> bool {
    let (task, cpu) = (checker.task, &evidence.subject);
    let may_have_cache = inspect::may_have_cache(&cpu.netlist, &task.layout);
    let mut failures = evidence.witnesses.iter().filter_map(|it| checker.record(cpu, it).failure);
    failures.all(|Failure { tick, step, symptom }| match symptom {
        Symptom::Store(_) if may_have_cache => true,
        Symptom::Output(None) | Symptom::Setting(None) | Symptom::Store(None) => {
            tick >= order::deadline(step)
        }
        _ => false,
    })
}

fn runs_nothing(evidence: &Evidence<Symphony>) -> bool {
    !evidence.passing.iter().any(|it| it.is_telling())
}

fn find_mistakes<'a>(
    search: &mut Search<'a, Symphony>,
    design: &Design,
    evidence: Evidence<'a, Symphony>,
) -> Result<Vec<Mistake<Symphony>>, Unjudged> {
    let (task, subject) = (search.checker.task, evidence.subject.clone());
    let runs_nothing = runs_nothing(&evidence);
    let is_hazard = |checker: &mut Checker<Symphony>, cpu: &Subject, case: &_| {
        !task.is_in_step()
            && timing::hazard(case, &task.spec, |it| checker.passes(cpu, it)).is_some()
    };
    // Whatever slows a CPU down hides some of its hazards, so most partial repairs lead nowhere.
    let are_hazards =
        evidence.witnesses.iter().all(|it| is_hazard(&mut search.checker, &subject, it));
    let mut mistakes = match are_hazards {
        true => search.missing_parts(design, evidence),
        false => search.mistakes(design, evidence),
    };
    // A flush or a forward is missing, so no component is at fault, but some need other values.
    mistakes[0].suspects.retain(|it| !are_hazards || matches!(it.reason, Reason::Needs { .. }));
    let is_known = task.has_level_fetch || !task.is_in_step();
    if runs_nothing && !is_known && !mistakes[0].has_lead {
        return Err(Unjudged::NotSymphony);
    }
    Ok(mistakes)
}

/// Adds the mistakes that the programs show, and gives the design with their likeliest repairs.
fn add_mistakes(
    search: &mut Search<Symphony>,
    design: &Design,
    mistakes: &[Mistake<Symphony>],
    diagnosis: &mut Diagnosis,
) -> Design {
    let task = search.checker.task;
    if !mistakes.last().is_some_and(|it| it.is_last) {
        let subject = design.subject(task).expect("it has been run");
        diagnosis.is_mended = false;
        diagnosis.add_caveats(task, &subject.netlist, search.is_spent());
    }
    for (index, mistake) in mistakes.iter().enumerate() {
        let example = Example::new(&mut search.checker, mistake);
        diagnosis.add_explained(task, mistake, &example, index == 0);
    }
    let repairs = mistakes.iter().filter_map(|it| it.repairs.first());
    repairs.fold(design.clone(), |design, edit| edit.apply(&design))
}

/// The task for a CPU that fails in step, if it is late by design.
fn late_task(
    checker: &mut Checker<Symphony>,
    design: &Design,
    cpu: &Subject,
    scope: &Scope,
) -> Option<Symphony> {
    let late = is_late(checker, cpu).then(|| checker.task.in_order(scope))?;
    let is_right = || {
        let (mut progress, cpu) = (drop, design.subject(&late));
        let mut checker = Checker::new(&late, &mut progress);
        cpu.is_some_and(|cpu| late.sample().iter().all(|it| checker.passes(&cpu, it)))
    };
    (!works_with_fast_rams(checker, design) || !scope.is_in_step() && is_right()).then_some(late)
}

/// Whether it is in step once its RAMs have no pipelines, which may then be a wrong setting.
fn works_with_fast_rams(checker: &mut Checker<Symphony>, design: &Design) -> bool {
    let rams = design.ids().filter(|&id| design.component(id).kind == ComponentKind::RAM);
    let edits = rams.map(|ram| Edit::Component(ram, Change::NoPipeline));
    let fast = edits.fold(design.clone(), |design, edit| edit.apply(&design));
    let Some(fast) = fast.subject(checker.task) else { return false };
    let sample = checker.task.sample();
    !is_late(checker, &fast)
        && 2 * sample.iter().filter(|it| checker.passes(&fast, it)).count() >= sample.len()
}

/// Whether some instruction has the right effects, but in later ticks than on a Symphony.
fn is_late(checker: &mut Checker<Symphony>, cpu: &Subject) -> bool {
    let Symphony { spec, layout, .. } = checker.task;
    timing::has_more_state(&cpu.netlist, spec)
        && timing::programs(&spec.in_order()).any(|program| {
            let judge = timing::lateness(layout, &program);
            checker.run(cpu, &program, order::deadline(program.ticks()), judge) == Some(true)
        })
}
