//! The operands of the instruction, macro or function that is being typed.

use super::protocol::Answer;
use super::text::units;
use super::view::View;
use serde_json::{Value, json};
use symphony_language::editing::{Token, TokenKind, Usage, Word, WordKind};
use symphony_language::index::{DefinitionId, DefinitionKind, Index};

pub fn help(view: &View) -> Answer {
    let cursor = view.cursor()?;
    let statement = view.statement_before(cursor);
    let is_remark = |it: &Token| it.kind == TokenKind::Comment;
    let Some(head) =
        statement.first().filter(|it| it.end() < cursor && !statement.iter().any(is_remark))
    else {
        return Ok(Value::Null);
    };
    // The statement and each open bracket: the function that it calls, and its commas so far.
    let mut open: Vec<(Option<&Word>, usize)> = vec![(None, 0)];
    for pair in statement.windows(2) {
        if pair[1].is("(") {
            open.push((view.built.vocabulary().find(WordKind::Function, pair[0].as_str()), 0));
        } else if pair[1].is(")") && open.len() > 1 {
            open.pop();
        } else if let (true, Some((_, commas))) = (pair[1].is(","), open.last_mut()) {
            *commas += 1;
        }
    }
    let &(function, commas) =
        open.iter().rfind(|(function, _)| function.is_some()).unwrap_or(&open[0]);
    let called = view.file.and_then(|file| view.index().at(file, head.start as u32));
    let called =
        called.map(|it| it.definition).filter(|&id| view.index()[id].kind == DefinitionKind::Macro);
    let (usages, about) = match (function, called) {
        (None, Some(id)) => (Vec::from_iter(macro_usage(view.index(), id)), ""),
        _ => match function.or_else(|| view.word(head.as_str(), true, false)) {
            Some(word) => (word.usages.clone(), &*word.about),
            None => return Ok(Value::Null),
        },
    };
    let is_list =
        |it: &Usage| it.operands.last().is_some_and(|last| it.text[last.clone()] == *"...");
    // An ISA may part its operands with blanks alone.
    let has_commas = function.is_some()
        || usages.iter().any(|it| it.operands.len() < 2 || it.text.contains(','));
    let operand = if has_commas { commas } else { gaps(statement, cursor).saturating_sub(1) };
    let typed = statement.last().filter(|it| it.kind != TokenKind::Sign && statement.len() > 1);
    let wants_value = typed.map(|it| view.word(it.as_str(), false, false).is_none());
    let fits = |usage: &Usage| usage.operands.len() > operand || is_list(usage);
    let suits = |usage: &Usage| {
        let text = usage.operands.get(operand).map_or("", |range| &usage.text[range.clone()]);
        fits(usage) && wants_value == Some(text.contains("immediate") || text.contains("label"))
    };
    let Some(active) = usages.iter().position(suits).or(usages.iter().position(fits)) else {
        return Ok(Value::Null);
    };
    let markup = view.client().markup("signatureHelp/signatureInformation/documentationFormat");
    let takes_offsets = view
        .client()
        .has("signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport");
    let signatures = usages.iter().map(|usage| {
        let at = |offset: usize| units(&usage.text.as_bytes()[..offset]);
        let operands = usage.operands.iter().map(|it| match takes_offsets {
            true => json!({ "label": [at(it.start), at(it.end)] }),
            false => json!({ "label": usage.text[it.clone()] }),
        });
        let about = match &*usage.about {
            "" => about.into(),
            own => markup.code_block("text", own),
        };
        json!({
            "label": usage.text,
            "parameters": operands.collect::<Value>(),
            "documentation": markup.documentation(&about),
        })
    });
    Ok(json!({
        "signatures": signatures.collect::<Value>(),
        "activeSignature": active,
        "activeParameter": operand.min(usages[active].operands.len() - 1),
    }))
}

/// How many runs of blanks lie between a statement's start and the cursor.
fn gaps(statement: &[Token], cursor: usize) -> usize {
    let starts = statement.iter().skip(1).map(|it| it.start).chain([cursor]);
    statement.iter().zip(starts).filter(|(token, next)| token.end() < *next).count()
}

fn macro_usage(index: &Index, id: DefinitionId) -> Option<Usage> {
    let (name, line) = (index[id].span?, index[id].declaration?);
    let text = str::from_utf8(index.sources().slice(name.to(line))).ok()?.into();
    let parameters = index.children(id).filter(|(_, it)| it.kind == DefinitionKind::Parameter);
    let spans = parameters.filter_map(|(_, it)| it.declaration.filter(|it| it.end <= line.end));
    let operands = spans.map(|it| (it.start - name.start) as usize..(it.end - name.start) as usize);
    Some(Usage { text, operands: operands.collect(), about: index.header(id) })
}
