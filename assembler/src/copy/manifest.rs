//! A built-in game's manifest, rewritten for one variant in a folder of its own. Its comments stay.

use super::{MAP, SPRITES};
use std::path::Path;
use symphony_files::Location;
use symphony_language::{Variant, assets};
use toml_edit::{Array, DocumentMut, Item, TableLike, Value};

/// `home` is the game's folder.
pub fn of_variant(
    text: &str,
    home: &Location,
    variant: &Variant,
    name: &str,
) -> anyhow::Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let top = document.as_table_mut();
    let variants = top.remove("variants").unwrap_or_default();
    let own = variant.name.as_ref().and_then(|name| variants.get(name)?.as_table_like());
    if let Some(own) = own {
        lay_over(top, own, "");
    }
    set(top, "name", name);
    for setting in &variant.settings {
        let constants = top.get_mut("constants").and_then(Item::as_table_like_mut);
        constants.and_then(|constants| constants.remove(&setting.name));
        let written = top["settings"][&setting.name].as_table_like_mut().expect("it was read");
        set(written, "default", setting.default);
    }
    top.retain(|key, item| {
        key != "constants" || item.as_table_like().is_some_and(|it| !it.is_empty())
    });
    for source in top["sources"].as_array_mut().into_iter().flat_map(Array::iter_mut) {
        let path = match source {
            Value::InlineTable(conditional) => &mut conditional["path"],
            path => path,
        };
        let file = home.join(path.as_str().unwrap_or_default());
        if let Ok(rest) = file.path().strip_prefix(Path::new("asm").join("lib")) {
            replace(path, format!("lib:{}", Location::Bundle(rest.into())).into());
        }
    }
    if let Some(assets) = top.get_mut("assets").and_then(Item::as_table_like_mut) {
        point_at_pictures(assets, variant);
    }
    Ok(document.to_string().trim_end().to_owned() + "\n")
}

/// Does to the text what `--variant` does to its meaning. `path` is the table's dotted name.
fn lay_over(base: &mut dyn TableLike, variant: &dyn TableLike, path: &str) {
    for (key, item) in variant.iter() {
        let is_merged = match path {
            "" => item.is_table_like(),
            ".settings" => true,
            _ => path == ".assets" && key == "sheets",
        };
        match (item.as_table_like(), item.as_value()) {
            (Some(table), _) if is_merged => {
                let fresh = if path == ".settings" {
                    Value::InlineTable(Default::default()).into()
                } else {
                    toml_edit::table()
                };
                if let Some(base) = base.entry(key).or_insert(fresh).as_table_like_mut() {
                    lay_over(base, table, &format!("{path}.{key}"));
                }
            }
            (_, Some(value)) => set(base, key, value.clone()),
            _ => _ = base.insert(key, item.clone()),
        }
    }
}

fn point_at_pictures(table: &mut dyn TableLike, variant: &Variant) {
    if variant.map.is_some() {
        set(table, "map", MAP);
    }
    if !variant.sprites.is_empty() {
        set(table, "sprites", Array::from_iter([SPRITES]));
    }
    let labels: Vec<_> = variant.sprites.iter().map(assets::sprite_label).collect();
    let Some(sheets) = table.get_mut("sheets").and_then(Item::as_table_like_mut) else { return };
    let names: Vec<_> = sheets.iter().map(|(name, _)| name.to_owned()).collect();
    for name in names.iter().filter(|name| !labels.contains(&assets::sprite_label(&name.into()))) {
        sheets.remove(name);
    }
}

fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    value.decor_mut().clear();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => replace(old, value),
        None => _ = table.insert(key, value.into()),
    }
}

/// Keeps the comments around a value, and the column of the one after it.
fn replace(old: &mut Value, mut new: Value) {
    let mut decor = std::mem::take(old.decor_mut());
    let after = decor.suffix().and_then(|it| it.as_str()).unwrap_or_default();
    if let Some(gap) = after.find('#') {
        let gap = (gap + old.to_string().len()).saturating_sub(new.to_string().len()).max(1);
        decor.set_suffix(" ".repeat(gap) + after.trim_start());
    }
    *new.decor_mut() = decor;
    *old = new;
}
