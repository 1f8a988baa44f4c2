//! A visit as named values: a JSON object or a row of a table.

use jiff::Timestamp;
use privet_model::{Address, Engagement, NEUTRAL_INTEREST, Visit, Wording};
use serde_json::{Map, Value};

use super::activity::tells_of_advert;
use super::sink::{BOOKMARK_INTEREST, page_address};
use super::time::Times;
use super::{Entry, Fault, Hiding, PrivateBy};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Url,
    Title,
    Text,
    /// Stands in for the text, or for the title of a bookmark that has none.
    Description,
    Time,
    /// The day, where `Time` has only the time of day; or else the whole time.
    Date,
    /// For a time that names none.
    Zone,
    /// When a bookmark was made.
    Added,
    /// Tags, a folder or anything else that only a bookmark has.
    Filing,
    Referrer,
    Interest,
    Private,
    PrivateBy,
    Marks,
    SecondsOpen,
    Engagement,
    Transition,
    /// Firefox's name for it, whose numbers differ from Chromium's.
    VisitType,
    /// Safari's export names the page that a redirect led to.
    RedirectsTo,
    /// Google's My Activity names these for everything, also for what is no page.
    Products,
    Details,
    /// Google's My Activity, whose titles begin with a verb.
    ActivityUrl,
}

const FIELDS: usize = Field::ActivityUrl as usize + 1;

/// What the name of a column or a key says.
#[derive(Debug, Clone, Copy)]
pub(super) struct Name {
    pub field: Field,
    /// Where a record has two names for one field, Privet's own name wins.
    rank: u8,
    /// As in "Time (UTC)".
    is_utc: bool,
}

impl Field {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::Date | Self::Added)
    }

    pub fn named(name: &str) -> Option<Name> {
        let plain: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
        let in_utc = plain.strip_suffix("utc").or(plain.strip_suffix("gmt"));
        let (field, rank) = match in_utc.unwrap_or(&plain) {
            "url" => (Self::Url, 2),
            "uri" | "address" | "link" | "href" | "pageurl" | "navigatedtourl" | "webaddress" | "visitedurl"
            | "givenurl" | "resolvedurl" => (Self::Url, 1),
            "title" => (Self::Title, 2),
            "pagetitle" | "name" | "resolvedtitle" | "giventitle" | "websitetitle" => (Self::Title, 1),
            "text" => (Self::Text, 2),
            "content" | "textcontent" => (Self::Text, 1),
            "description" => (Self::Description, 2),
            "excerpt" | "summary" => (Self::Description, 1),
            "time" => (Self::Time, 2),
            "timestamp" | "datetime" | "timeusec" | "visittime" | "visited" | "visitedat" | "visitedon"
            | "lastvisittime" | "lastvisited" | "created" | "createdat" | "timevisited" | "visitedtime"
            | "lastvisit" | "timeofday" | "dateandtime" => (Self::Time, 1),
            "date" | "day" | "datevisited" | "visiteddate" | "datelastvisited" | "lastvisiteddate" | "visitdate"
            | "lastvisitdate" => (Self::Date, 1),
            "added"
            | "addedat"
            | "adddate"
            | "dateadded"
            | "timeadded"
            | "saved"
            | "savedat"
            | "saveddate"
            | "datesaved"
            | "lastinteractiondate" => (Self::Added, 1),
            "tags" | "labels" | "folder" | "toread" | "isarchived" => (Self::Filing, 1),
            "referrer" | "referer" | "visitedfrom" => (Self::Referrer, 1),
            "interest" => (Self::Interest, 1),
            "timezone" | "tz" => (Self::Zone, 1),
            "private" | "isprivate" => (Self::Private, 1),
            "privateby" => (Self::PrivateBy, 1),
            "marks" => (Self::Marks, 1),
            "secondsopen" => (Self::SecondsOpen, 1),
            "engagement" => (Self::Engagement, 1),
            "transition" | "pagetransition" | "transitiontype" => (Self::Transition, 1),
            "visittype" => (Self::VisitType, 1),
            "destinationurl" => (Self::RedirectsTo, 1),
            "products" => (Self::Products, 1),
            "details" => (Self::Details, 1),
            "titleurl" => (Self::ActivityUrl, 1),
            _ => return None,
        };
        Some(Name { field, rank, is_utc: in_utc.is_some() })
    }
}

#[derive(Default)]
pub(super) struct Record {
    values: [(Value, u8); FIELDS],
    in_utc: [bool; FIELDS],
    pub is_bookmark: bool,
}

impl Record {
    pub fn of_object(object: Map<String, Value>) -> Self {
        let mut record = Self::default();
        for (name, value) in object {
            if let Some(field) = Field::named(&name) {
                record.set(field, value);
            }
        }
        record
    }

    /// An empty value is as good as none.
    pub fn set(&mut self, Name { field, rank, is_utc }: Name, value: Value) {
        self.is_bookmark |= matches!(field, Field::Added | Field::Filing);
        // Karakeep has a bookmark's address in an object of that name.
        if let (Field::Text, Value::Object(content)) = (field, &value) {
            return self
                .set(Name { field: Field::Url, rank: 1, is_utc }, content.get("url").cloned().unwrap_or_default());
        }
        let slot = &mut self.values[field as usize];
        if rank > slot.1 && !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()) {
            *slot = (value, rank);
            self.in_utc[field as usize] = is_utc;
        }
    }

    pub fn has(&self, field: Field) -> bool {
        !self.values[field as usize].0.is_null()
    }

    /// Whether a browser made this visit without the person reading a new page.
    fn is_mechanical(&self) -> bool {
        let (transition, visit_type) =
            (&self.values[Field::Transition as usize].0, &self.values[Field::VisitType as usize].0);
        let code = |value: &Value| value.as_i64().or_else(|| value.as_str()?.trim().parse().ok());
        let is_named_so = |value: &Value| {
            let name = value.as_str().unwrap_or_default().replace([' ', '_', '-'], "").to_ascii_lowercase();
            ["frame", "embed", "reload", "download", "keywordgenerated"].iter().any(|part| name.contains(part))
        };
        self.has(Field::RedirectsTo)
            || is_named_so(transition)
            || is_named_so(visit_type)
            || code(transition).is_some_and(|code| matches!(code & 0xff, 3 | 4 | 8 | 10))
            || matches!(code(visit_type), Some(4 | 7 | 8 | 9))
    }

    /// My Activity also lists adverts, and things that are not pages, such as using an app.
    fn is_other_activity(&self) -> bool {
        let list = |field: Field| self.values[field as usize].0.as_array().into_iter().flatten();
        let details = list(Field::Details).map(|detail| &detail["name"]).chain(list(Field::Products));
        self.has(Field::Products)
            && !self.has(Field::Url)
            && (!self.has(Field::ActivityUrl) || details.filter_map(Value::as_str).any(tells_of_advert))
    }

    /// A bookmark with no date gets its file's.
    pub fn into_entry(mut self, times: &Times, file_time: Timestamp) -> Result<Entry, Fault> {
        if self.is_mechanical() || self.is_other_activity() {
            return Ok(Entry::Skipped);
        }
        let mut title = self.text(Field::Title, "title")?.unwrap_or_default();
        let activity = self.text(Field::ActivityUrl, "titleUrl")?;
        if activity.is_some() {
            title = ["Visited", "Watched", "Viewed"]
                .iter()
                .find_map(|verb| title.strip_prefix(verb)?.strip_prefix(char::is_whitespace))
                .unwrap_or(&title)
                .into();
        }
        let url = self.text(Field::Url, "url")?.or(activity).ok_or(Fault::Missing("url"))?;
        let Some(address) = page_address(url.trim())? else { return Ok(Entry::Skipped) };
        let time = self.time(times)?;
        let mut description = self.text(Field::Description, "description")?;
        if self.is_bookmark && title.is_empty() {
            title = description.take().unwrap_or_default();
        }
        let mut text = self.text(Field::Text, "text")?.or(description).unwrap_or_default();
        // Read-later services keep the article's HTML.
        if self.is_bookmark && text.trim_start().starts_with('<') {
            text = privet_pages::document::from_html(&text, None).unwrap_or_default().text;
        }
        let (wording, usual_interest) =
            if self.is_bookmark { (Wording::Label, BOOKMARK_INTEREST) } else { (Wording::Whole, NEUTRAL_INTEREST) };
        let interest = self.number(Field::Interest, 1.0).ok_or(wrong("interest", "a number from 0 to 1"))?;
        let seconds = self
            .number(Field::SecondsOpen, u32::MAX.into())
            .ok_or(wrong("seconds_open", "a plain number, such as 1200"))?;
        let visit = Visit {
            wording,
            address,
            time: time.or(self.is_bookmark.then_some(file_time)).ok_or(Fault::Missing("time"))?,
            title,
            text,
            referrer: self.text(Field::Referrer, "referrer")?.and_then(|url| Address::parse_typed(&url).ok()),
            seconds_open: seconds.map(|seconds| seconds.round() as u32),
            engagement: engagement(self.take(Field::Engagement))
                .ok_or(wrong("engagement", "{ticks, scrolls, copied}"))?,
            interest: interest.map_or(usual_interest, |interest| interest as f32),
            private: truth(&self.take(Field::Private)).ok_or(wrong("private", "true or false"))?,
        };
        Ok(match self.hiding().filter(|_| visit.private) {
            Some(hiding) => Entry::Hidden(Visit { private: false, ..visit }, hiding),
            None if time.is_none() => Entry::Undated(visit),
            None => Entry::Visit(visit),
        })
    }

    fn time(&mut self, times: &Times) -> Result<Option<Timestamp>, Fault> {
        let read_from = [Field::Time, Field::Date, Field::Added].into_iter().find(|&field| self.has(field));
        let (zone, is_utc) = (self.take(Field::Zone), read_from.is_some_and(|field| self.in_utc[field as usize]));
        let (date, time) = (self.text(Field::Date, "date")?, self.text(Field::Time, "time")?);
        let added = self.text(Field::Added, "time")?.filter(|added| added != "0");
        let read = |times: &Times| match (&date, &time) {
            (Some(date), Some(time)) => times.read_parts(date, time).map(Some),
            _ => time.as_ref().or(date.as_ref()).or(added.as_ref()).map(|time| times.read(time)).transpose(),
        };
        match is_utc.then_some("UTC").or(zone.as_str()) {
            Some(zone) => times.in_zone(zone, read),
            None => read(times),
        }
    }

    /// Where it cannot be read, the visit is private in itself.
    fn hiding(&mut self) -> Option<Hiding> {
        let by = serde_json::from_value(self.take(Field::PrivateBy)).ok().filter(|by| *by != PrivateBy::Visit)?;
        Some(Hiding { by, marks: serde_json::from_value(self.take(Field::Marks)).unwrap_or_default() })
    }

    fn take(&mut self, field: Field) -> Value {
        self.values[field as usize].0.take()
    }

    fn text(&mut self, field: Field, name: &'static str) -> Result<Option<String>, Fault> {
        match self.take(field) {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text)),
            Value::Number(number) => Ok(Some(number.to_string())),
            _ => Err(wrong(name, "text")),
        }
    }

    fn number(&mut self, field: Field, most: f64) -> Option<Option<f64>> {
        number(&self.take(field), most)
    }
}

fn wrong(field: &'static str, wanted: &'static str) -> Fault {
    Fault::Value { field, wanted }
}

/// `Some(None)` where there is no value, `None` where it is wrong.
fn number(value: &Value, most: f64) -> Option<Option<f64>> {
    let number = match value {
        Value::Null => return Some(None),
        Value::String(text) if most <= 1.0 => text.trim().replace(',', ".").parse().ok(),
        // In 1.200 the stop could part thousands.
        Value::String(text) if text.trim().split_once('.').is_some_and(|(_, rest)| rest.len() == 3) => None,
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64(),
    };
    number.filter(|number| (0.0..=most).contains(number)).map(Some)
}

fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Null => Some(false),
        Value::Bool(truth) => Some(*truth),
        _ => match value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase()).as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        },
    }
}

fn engagement(value: Value) -> Option<Option<Engagement>> {
    let Value::Object(object) = value else { return value.is_null().then_some(None) };
    let get =
        |name| object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&Value::Null, |(_, value)| value);
    let count = |name| number(get(name), u32::MAX.into()).map(|count| count.unwrap_or_default() as u32);
    Some(Some(Engagement { ticks: count("ticks")?, scrolls: count("scrolls")?, copied: truth(get("copied"))? }))
}
