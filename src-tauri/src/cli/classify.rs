use anyhow::Result;
use clap::Args;
use privet_model::text::clip;
use privet_profile::topics::{Classified, MOST_TEXTS};

use super::progress::fetch_encoder;
use super::terminal::{InputLines, print_json_lines, print_line};
use crate::link::Link;

const MOST_BYTES_READ: usize = 4_000;

#[derive(Args)]
pub struct Classify {
    /// Print one JSON object for each line
    #[arg(long)]
    json: bool,
}

impl Classify {
    pub async fn run(self, link: &Link) -> Result<()> {
        fetch_encoder(link).await?;
        let mut input = InputLines::new();
        while let Some(lines) = input.batch(MOST_TEXTS)? {
            let texts: Vec<_> = lines.iter().map(|line| clip(line, MOST_BYTES_READ)).collect();
            let classified: Vec<Classified> = link.call("classify", texts).await?;
            if self.json {
                print_json_lines(classified)?;
                continue;
            }
            for Classified { topics, private, doubtful } in classified {
                let topic = topics.first().map_or("(no topic)", |best| &best.path);
                let standing = if private {
                    "\tprivate"
                } else if doubtful {
                    "\tmaybe private"
                } else {
                    ""
                };
                print_line(format_args!("{topic}{standing}"))?;
            }
        }
        Ok(())
    }
}
