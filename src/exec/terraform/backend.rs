//! Where a configuration keeps its state.

use super::invocation::Invocation;
use crate::arm::parse_json;
use crate::json::Value;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Backend {
    kind: String,
    settings: Value,
}

impl Backend {
    /// The one that the files declare and the one that `init` last set up, since either may be the one written to.
    pub fn of(invocation: &Invocation) -> Vec<Self> {
        declared(invocation).into_iter().chain(initialised(invocation)).collect()
    }

    pub fn remote_kind(&self) -> Option<&str> {
        Some(self.kind.as_str()).filter(|kind| *kind != "local")
    }

    /// Relative to the configuration's folder. `workspace` is `None` for the default one.
    pub fn state_file(&self, workspace: Option<&str>) -> PathBuf {
        let workspaces = Path::new(self.settings.text("workspace_dir").unwrap_or("terraform.tfstate.d"));
        match workspace {
            Some(name) => workspaces.join(name).join("terraform.tfstate"),
            None => self.settings.text("path").unwrap_or("terraform.tfstate").into(),
        }
    }
}

fn initialised(invocation: &Invocation) -> Option<Backend> {
    let record = parse_json(&fs::read(invocation.data_dir().join("terraform.tfstate")).ok()?).ok()?;
    let kind = record.text("backend.type").or_else(|| record.text("state_store.type"))?;
    Some(Backend { kind: kind.into(), settings: record.at("backend.config").clone() })
}

/// The last override file wins. A file that does not parse is passed over: Terraform stops at it anyway.
fn declared(invocation: &Invocation) -> Option<Backend> {
    let entries = fs::read_dir(invocation.dir.join(".")).ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| !name.starts_with('.'));
    let found = names.filter_map(|name| {
        let (stem, extension) = name.trim_end_matches(".json").rsplit_once('.')?;
        let is_read = extension == "tf" || (extension == "tofu" && invocation.is_tofu);
        let bytes = is_read.then(|| fs::read(invocation.dir.join(&name)).ok())??;
        let backend = if name.ends_with(".json") { in_json(&bytes) } else { in_hcl(&bytes) }?;
        Some(((stem == "override" || stem.ends_with("_override"), name.clone()), backend))
    });
    found.max_by(|(a, _), (b, _)| a.cmp(b)).map(|(_, backend)| backend)
}

fn in_hcl(bytes: &[u8]) -> Option<Backend> {
    let body = hcl_edit::parser::parse_body(&encoding_rs::UTF_8.decode(bytes).0).ok()?;
    let mut blocks = body.get_blocks("terraform").flat_map(|terraform| terraform.body.blocks());
    let block = blocks.find(|block| ["backend", "cloud", "state_store"].contains(&block.ident.as_str()))?;
    let settings = block.body.attributes().filter_map(|found| Some((found.key.as_str(), found.value.as_str()?)));
    let kind = block.labels.first().map_or(block.ident.as_str(), |label| label.as_str());
    Some(Backend { kind: kind.into(), settings: settings.collect() })
}

fn in_json(bytes: &[u8]) -> Option<Backend> {
    let file = parse_json(bytes).ok()?;
    blocks(file.at("terraform")).iter().find_map(|terraform| {
        if terraform.has("cloud") {
            return Some(Backend { kind: "cloud".into(), settings: Value::Null });
        }
        let (kind, settings) =
            blocks(terraform.at("backend")).first()?.as_object()?.iter().find(|(key, _)| *key != "//")?;
        Some(Backend { kind: kind.to_string(), settings: blocks(settings).first().cloned().unwrap_or_default() })
    })
}

/// In JSON syntax, a block is an object or a list of them.
fn blocks(value: &Value) -> &[Value] {
    value.as_array().unwrap_or(std::slice::from_ref(value))
}
