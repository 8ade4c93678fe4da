//! `info`: the facts of an index.

use clap::Args;
use enumera::Space;
use serde_json::json;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::json;
use crate::options::SpaceOptions;
use crate::output;

#[derive(Args)]
pub struct InfoCommand {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl SpaceCommand for InfoCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let info = space.info()?;
        if self.json {
            return json::line(&json!({
                "name": space.name(),
                "count": info.count.to_string(),
                "bits": info.bits,
                "group_order": info.group_order,
                "layout": info.layout,
                "plan": info.plan,
                "nodes": info.nodes,
                "memory": info.memory,
                "fingerprint": info.fingerprint,
                "rank_path": info.rank_path,
                "unrank_path": info.unrank_path,
            }));
        }
        let terminal = output::is_terminal();
        let absent = || if terminal { "- (the index passes the memory limit)" } else { "-" }.into();
        let size = |bytes: u64| {
            if terminal { enumera::front_end::spell_bytes(bytes) } else { bytes.to_string() }
        };
        let mut facts = Vec::from_iter(space.name().map(|name| ("name", name.to_owned())));
        facts.extend([
            ("count", output::number(&info.count)),
            ("bits", info.bits.to_string()),
            ("group order", output::number(info.group_order)),
            ("layout", info.layout.to_string()),
            ("plan", info.plan),
            ("nodes", info.nodes.map_or_else(absent, output::number)),
            ("memory", info.memory.map_or_else(absent, size)),
            ("fingerprint", info.fingerprint),
            ("rank", info.rank_path.unwrap_or_else(absent)),
            ("unrank", info.unrank_path.unwrap_or_else(absent)),
        ]);
        output::facts(&facts)
    }
}
