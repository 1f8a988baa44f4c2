use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Only what the user chose: nothing here comes from the machine's locale, which would tell people apart.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Filters {
    /// Such as `de`.
    pub language: Option<String>,
    /// Such as `AT`.
    pub region: Option<String>,
    pub time: Option<TimeRange>,
    pub safe: Option<SafeSearch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TimeRange {
    Day,
    Week,
    Month,
    Year,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SafeSearch {
    Off,
    Moderate,
    Strict,
}

impl Filters {
    /// Two or three small letters, and so safe in a host name or a header.
    pub fn language_code(&self) -> Option<String> {
        let code = self.language.as_deref()?.trim().split(['-', '_']).next()?;
        (is_code(code, 3) && !code.eq_ignore_ascii_case("all")).then(|| code.to_ascii_lowercase())
    }

    /// Two capitals: the region, or else the second half of a language such as `pt-BR`.
    pub fn region_code(&self) -> Option<String> {
        let of_language = || Some(self.language.as_deref()?.split_once(['-', '_'])?.1);
        let code = self.region.as_deref().filter(|region| !region.is_empty()).or_else(of_language)?.trim();
        is_code(code, 2).then(|| code.to_ascii_uppercase().replace("UK", "GB"))
    }

    /// For the ledger. `is_missed` is given the others for each filter, and says whether the request would then differ.
    pub fn in_words(&self, is_missed: impl Fn(&Self) -> bool) -> String {
        let lower = |value: &dyn std::fmt::Debug| format!("{value:?}").to_lowercase();
        let each = [
            self.language.as_ref().map(|code| (format!("language {code}"), Self { language: None, ..self.clone() })),
            self.region.as_ref().map(|code| (format!("region {code}"), Self { region: None, ..self.clone() })),
            self.time.map(|range| (format!("past {}", lower(&range)), Self { time: None, ..self.clone() })),
            self.safe.map(|level| (format!("safe search {}", lower(&level)), Self { safe: None, ..self.clone() })),
        ];
        let sent = each.into_iter().flatten().filter(|(_, others)| is_missed(others));
        sent.map(|(words, _)| words).collect::<Vec<_>>().join(", ")
    }

    /// Names the filter that no engine would understand.
    pub fn check(&self) -> Result<(), String> {
        let given = |value: &Option<String>| !matches!(value.as_deref(), None | Some("" | "all"));
        if given(&self.language) && self.language_code().is_none() {
            return Err("the language (`language`) must be a code such as en or de".into());
        }
        if given(&self.region) && self.region_code().is_none() {
            return Err("the region (`region`) must be a country's two letters, such as US or DE".into());
        }
        Ok(())
    }
}

fn is_code(text: &str, longest: usize) -> bool {
    (2..=longest).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_read_as_typed_and_nothing_else_passes() {
        let of = |language: &str| Filters { language: Some(language.into()), ..Filters::default() };
        assert_eq!((of("PT_br").language_code(), of("PT_br").region_code()), (Some("pt".into()), Some("BR".into())));
        assert_eq!((of("all").language_code(), of("all").check()), (None, Ok(())));
        assert_eq!(of("a.example/").language_code(), None);
        assert!(of("German").check().unwrap_err().contains("`language`"));
    }
}
