use anyhow::{Result, ensure};
use clap::Subcommand;
use privet_core::api::Showing;
use privet_model::Choice;
use privet_profile::topics::{MarkRequest, TopicView};

use super::terminal::{print_json_lines, print_line};
use crate::link::Link;

#[derive(Subcommand)]
pub enum Topics {
    /// Print every topic with its support
    List {
        /// Print one JSON object for each topic. Its support includes private pages
        #[arg(long)]
        json: bool,
        /// Count private pages in the table too
        #[arg(long)]
        show_private: bool,
    },
    /// Make a topic private, with its subtopics
    Mark {
        /// Such as Arts/Music/Opera
        path: String,
        /// Above 0 and up to 1: the higher, the further up the tree the caution reaches [default: 1].
        /// On a topic that is private already, it keeps the exceptions below
        #[arg(long, value_name = "X", allow_negative_numbers = true)]
        sensitivity: Option<f32>,
    },
    /// Stop a topic being private, even one that is so from the start or through a wider topic
    Unmark { path: String },
    /// Private topics of your own, for what the tree lacks
    #[command(subcommand)]
    Own(super::own_topics::OwnTopics),
}

impl Topics {
    pub async fn run(self, link: &Link) -> Result<()> {
        let (topic, sensitivity) = match self {
            Self::List { json, show_private } => return list(link, json, show_private).await,
            Self::Own(own) => return own.run(link).await,
            Self::Mark { path, sensitivity } => {
                ensure!(
                    sensitivity.is_none_or(|given| given > 0.0 && given <= 1.0),
                    "--sensitivity must be above 0 and at most 1"
                );
                (path, sensitivity)
            }
            Self::Unmark { path } => (path, Some(0.0)),
        };
        link.call::<Vec<Choice>>("mark", MarkRequest { topic, sensitivity }).await?;
        eprintln!("{}", if sensitivity != Some(0.0) { "It is private now." } else { "It is no longer private." });
        Ok(())
    }
}

async fn list(link: &Link, json: bool, show_private: bool) -> Result<()> {
    let topics: Vec<TopicView> = link.call("topics", Showing { show_private: json || show_private }).await?;
    if json {
        return print_json_lines(topics);
    }
    let line = |topic: &TopicView| {
        format!("{:>9.1}  {:<7}  {}", topic.support, if topic.private { "private" } else { "" }, topic.path)
    };
    print_line(topics.iter().map(line).collect::<Vec<_>>().join("\n"))
}
