//! Gives a test's values to variables and registers, and compares what they end with.

use symphony_language::TestValue;

use crate::Session;
use crate::debug::{self, Variable};

pub(super) const SHOWN_VALUES: usize = 16;

pub(super) fn set(session: &mut Session, name: &str, values: &[TestValue]) -> Result<(), String> {
    let (variable, numbers) = resolve(session, name, values)?;
    let (machine, width) = (session.machine_mut(), variable.width);
    for (index, number) in (0..).zip(numbers) {
        let number = debug::fitted(number, width).map_err(|error| format!("`{name}`: {error}"))?;
        variable.write(machine, index, number);
    }
    Ok(())
}

pub(super) fn compare(session: &Session, name: &str, values: &[TestValue]) -> Result<(), String> {
    let (variable, expected) = resolve(session, name, values)?;
    let got = (0..).zip(&expected).map(|(index, &expected)| {
        Variable { signed: variable.signed || expected < 0, ..variable }
            .read(session.machine(), index)
    });
    differences(name, &expected, &got.collect::<Vec<_>>()).map_or(Ok(()), Err)
}

fn resolve(
    session: &Session,
    name: &str,
    values: &[TestValue],
) -> Result<(Variable, Vec<i64>), String> {
    let variable = Variable::find(name, session)?;
    if values.len() > variable.count as usize {
        return Err(format!("`{name}` has {} values, fewer than the test gives", variable.count));
    }
    let number = |value: &TestValue| match value {
        TestValue::Number(number) => Ok(*number),
        TestValue::Expression(text) => debug::evaluate(text, session),
    };
    Ok((variable, values.iter().map(number).collect::<Result<_, _>>()?))
}

pub(super) fn differences<T: PartialEq + std::fmt::Debug>(
    name: &str,
    expected: &[T],
    got: &[T],
) -> Option<String> {
    if let ([expected], [got]) = (expected, got) {
        return (expected != got).then(|| format!("`{name}` is {got:?}, not {expected:?}"));
    }
    let first = (0..expected.len().max(got.len())).find(|&i| expected.get(i) != got.get(i))?;
    let from = first / SHOWN_VALUES * SHOWN_VALUES;
    let [got, expected] = [got, expected].map(|all| &all[from..all.len().min(from + SHOWN_VALUES)]);
    let place = if from == 0 { String::new() } else { format!(" from index {from}") };
    Some(format!("`{name}`{place} is {got:?}, not {expected:?}"))
}
