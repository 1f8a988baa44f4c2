//! Languages and regions in each engine's terms. An engine that lacks one is not told of it.

use privet_model::query::Filters;

/// Each language with the countries where most people search in it. Elsewhere English is taken.
const SPOKEN: [(&str, &str); 37] = [
    ("ar", "SA AE EG MA DZ TN IQ JO KW LB QA"),
    ("bg", "BG"),
    ("cs", "CZ"),
    ("da", "DK"),
    ("de", "DE AT CH LI"),
    ("el", "GR CY"),
    ("es", "ES MX AR CL CO PE VE EC UY PY BO CR GT DO CU PA"),
    ("et", "EE"),
    ("fa", "IR"),
    ("fi", "FI"),
    ("fr", "FR LU MC SN CI"),
    ("he", "IL"),
    ("hr", "HR"),
    ("hu", "HU"),
    ("id", "ID"),
    ("is", "IS"),
    ("it", "IT"),
    ("ja", "JP"),
    ("ko", "KR"),
    ("lt", "LT"),
    ("lv", "LV"),
    ("ms", "MY"),
    ("nb", "NO"),
    ("nl", "NL BE"),
    ("pl", "PL"),
    ("pt", "BR PT AO MZ"),
    ("ro", "RO MD"),
    ("ru", "RU BY"),
    ("sk", "SK"),
    ("sl", "SI"),
    ("sr", "RS"),
    ("sv", "SE"),
    ("th", "TH"),
    ("tr", "TR"),
    ("uk", "UA"),
    ("vi", "VN"),
    ("zh", "CN TW HK"),
];

/// The locales that DuckDuckGo has. A language or a region alone gets its first one here.
const DUCKDUCKGO: &str = "en-US en-GB de-DE fr-FR es-ES it-IT nl-NL pt-BR pt-PT pl-PL ru-RU ja-JP ko-KR zh-CN sv-SE \
    da-DK nb-NO fi-FI cs-CZ sk-SK sl-SI hu-HU ro-RO bg-BG el-GR tr-TR uk-UA he-IL hr-HR et-EE lv-LV lt-LT is-IS ca-ES \
    ar-SA id-ID ms-MY th-TH vi-VN de-AT de-CH fr-CH nl-BE fr-BE en-CA fr-CA en-AU en-NZ en-IE en-IN en-ZA en-SG en-PH \
    en-PK es-MX es-AR es-CL es-CO es-PE es-US zh-TW zh-HK";

const BRAVE_COUNTRIES: &str = "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT \
    RU SA SE TR TW US ZA";
const BRAVE_LANGUAGES: &str = "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb \
    nl pa pl ro ru sk sl sr sv ta te th tr uk vi";

/// SearXNG knows a region only as part of a locale, so one alone gets its main language.
pub(super) fn searxng(filters: &Filters) -> Option<String> {
    let Some(region) = filters.region_code() else { return filters.language_code() };
    let spoken = SPOKEN.iter().find(|(_, countries)| holds(countries, &region)).map_or("en", |(language, _)| language);
    Some(format!("{}-{region}", filters.language_code().as_deref().unwrap_or(spoken)))
}

pub(super) fn duckduckgo(filters: &Filters) -> String {
    let (language, region) = (filters.language_code(), filters.region_code());
    let locales = || DUCKDUCKGO.split(' ').filter_map(|locale| locale.split_once('-'));
    let in_region = || locales().filter(|(_, country)| region.as_deref() == Some(country));
    let speaks = |(spoken, _): &(&str, &str)| language.as_deref() == Some(spoken);
    match in_region().find(speaks).or(in_region().next()).or(locales().find(speaks)) {
        None => "wt-wt".into(),
        Some((_, "GB")) => "uk-en".into(),
        Some((_, "JP")) => "jp-jp".into(),
        Some((_, "KR")) => "kr-kr".into(),
        Some((_, "NO")) => "no-no".into(),
        Some((_, "SA")) => "xa-ar".into(),
        Some((_, "SI")) => "sl-sl".into(),
        Some((_, country @ ("HK" | "TW"))) => format!("{country}-tzh").to_lowercase(),
        Some((_, country @ ("ID" | "IL" | "MY" | "TH" | "VN"))) => format!("{country}-en").to_lowercase(),
        Some((language, country)) => format!("{country}-{language}").to_lowercase(),
    }
}

/// For a country that Brave lacks, all of them: its own default is the United States.
pub(super) fn brave_country(filters: &Filters) -> Option<String> {
    filters.region_code().map(|region| if holds(BRAVE_COUNTRIES, &region) { region } else { "ALL".into() })
}

pub(super) fn brave_language(filters: &Filters) -> Option<String> {
    let language = filters.language_code()?;
    let code = match (language.as_str(), filters.region_code().as_deref()) {
        ("ja", _) => "jp",
        ("no", _) => "nb",
        ("pt", Some("PT")) => "pt-pt",
        ("pt", _) => "pt-br",
        ("zh", Some("HK" | "TW")) => "zh-hant",
        ("zh", _) => "zh-hans",
        (code, _) => Some(code).filter(|code| holds(BRAVE_LANGUAGES, code))?,
    };
    Some(code.into())
}

fn holds(list: &str, code: &str) -> bool {
    list.split(' ').any(|listed| listed == code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_engine_gets_only_codes_that_it_has() {
        for (language, region, expected) in [
            ("", "", "- wt-wt - -"),
            ("", "AT", "de-AT at-de AT -"),
            ("", "IL", "he-IL il-en ALL -"),
            ("", "SA", "ar-SA xa-ar SA -"),
            ("", "KE", "en-KE wt-wt ALL -"),
            ("vi", "", "vi vn-en - vi"),
            ("fa", "", "fa wt-wt - -"),
            ("id", "ID", "id-ID id-en ID -"),
            ("en", "uk", "en-GB uk-en GB en"),
            ("pt", "PT", "pt-PT pt-pt PT pt-pt"),
            ("zh", "TW", "zh-TW tw-tzh TW zh-hant"),
        ] {
            let filters =
                Filters { language: Some(language.into()), region: Some(region.into()), ..Filters::default() };
            let codes =
                [searxng(&filters), Some(duckduckgo(&filters)), brave_country(&filters), brave_language(&filters)];
            assert_eq!(codes.map(|code| code.unwrap_or("-".into())).join(" "), expected);
        }
    }
}
