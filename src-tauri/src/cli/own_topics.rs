//! Private topics that the user describes by examples.

use anyhow::{Result, ensure};
use clap::Subcommand;
use privet_core::api::Showing;
use privet_model::Choice;
use privet_model::text::tidy;

use super::terminal::{print_line, printable};
use crate::link::Link;

#[derive(Subcommand)]
pub enum OwnTopics {
    /// Make a topic, or give it more examples. Whatever is like them is private
    Add {
        name: String,
        /// Words or page titles
        #[arg(required = true)]
        examples: Vec<String>,
        /// In place of the examples that it has
        #[arg(long)]
        replace: bool,
    },
    /// Take a topic off. Pages that were private only because of it no longer are
    Remove { name: String },
    /// Print each topic with its examples
    List,
}

impl OwnTopics {
    pub async fn run(self, link: &Link) -> Result<()> {
        let choices: Vec<Choice> = link.call("choices", Showing { show_private: true }).await?;
        let mut topics = choices.into_iter().filter_map(|choice| match choice {
            Choice::OwnTopic { name, examples } => Some((name, examples?)),
            _ => None,
        });
        let topic = |name: &str, examples| Choice::OwnTopic { name: tidy(name), examples };
        let changes = match self {
            Self::List => {
                return topics.try_for_each(|(name, examples)| {
                    print_line(printable(&format!("{name}: {}", examples.join("; "))))
                });
            }
            Self::Add { name, examples, replace: true } => vec![topic(&name, None), topic(&name, Some(examples))],
            Self::Add { name, examples, replace: false } => vec![topic(&name, Some(examples))],
            Self::Remove { name } => {
                ensure!(
                    topics.any(|(known, _)| known == tidy(&name)),
                    "there is no such topic; `privet topics own list` prints them"
                );
                vec![topic(&name, None)]
            }
        };
        link.call::<Vec<Choice>>("choose", changes).await?;
        eprintln!("Saved.");
        Ok(())
    }
}
