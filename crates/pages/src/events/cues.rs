//! The words that tell an event's date from any other date.

use std::sync::LazyLock;

use privet_model::text::words;
use regex::Regex;

use crate::phrases::Phrases;

static OCCASIONS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "event, events, meeting, meetings, mtg, meetup*, meets, concert*, gig, gigs, festival*, conference*, workshop*, \
         seminar*, webinar*, lecture*, symposium, colloquium, summit, hearing, hearings, exhibition*, screening*, \
         performance, performances, recital*, premiere, matinee, party, gala, fair, parade, ceremony, celebration, \
         reception, fundraiser, tournament*, hackathon*, convention, rehearsal*, open day, open house, open mic, \
         town hall, book club, guided tour, guided walk, tour dates, kick off, doors, tickets, rsvp, save the date, \
         *veranstaltung*, *konzert*, *sitzung*, *vortrag, *ausstellung*, *versammlung, tagung, lesung, treffen, einlass, \
         evenement*, reunion*, spectacle*, atelier*, exposition*, seance*, colloque, billetterie, \
         evento, eventos, eventi, concierto*, conferencia*, conferenza, exposicion*, taller, entradas, spettacol*, \
         riunione, incontro, bijeenkomst*, vergadering*, lezing*, voorstelling*, tentoonstelling*, reuniao, palestra*",
    )
});

/// These name a list of events, but say little in a sentence.
static PROGRAMMES: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "calendar, upcoming, what s on, agenda, agendas, minutes, programme, fixtures, shows, classes, sessions, talks, \
         termine, kalender, spielplan, programm, calendrier, programmation, calendario, programacion, programma",
    )
});

static NEWS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "posts, news, articles, stories, comments, references, changelog, press releases, nachrichten, actualites, noticias",
    )
});

static ANNOUNCES: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "will, takes place, take place, to be held, is held, is on, is scheduled, is set for, is planned, join us, \
         invited, invite you, come to, come along, save the date, next, starts, begins, opens, runs, returns, \
         rescheduled, moved from, moved to, postponed from, postponed to, postponed until, verschoben, verlegt, \
         findet, finden, laden, ladt, nachste*, aura lieu, se tiendra, se deroulera, prochain*, rendez vous, \
         tendra lugar, se celebrara, sera, proxim*, si terra, prossim*, vindt, volgende, acontece*",
    )
});

static RECALLS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "was, were, took place, last, had, fand, war, a eu lieu, s est, tuvo lugar, fue, si e tenut*, vond, foi",
    )
});

/// Before a date, these make it a limit and not a day on which something happens.
static LIMITS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "by, before, after, until, till, through, since, prior to, as of, due, deadline, expire*, effective, valid, \
         close, closes, closed, end, ends, on sale, born, died, founded, released, delivery, arrives, \
         bis, seit, frist, avant, depuis, jusqu*, antes, hasta, entro",
    )
});

static CANCELS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "cancelled, canceled, postponed, called off, abgesagt, entfallt, annule, annulee, cancelado, \
         cancelada, annullato, geannuleerd, afgelast",
    )
});

/// These may stand between a negation and its verb.
static AUXILIARIES: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new("be, been, being, get, going, to, longer, yet, mehr, ete, se, ha, sido, sera, esta, e, stato, foi")
});

/// The `t` is that of "won't".
static NEGATIONS: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("not, t, cannot, never, no, nor, neither, if, unless, nicht, pas, non, niet, nao"));

static CONDITIONS: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("if, unless, should, only, in case, in the event"));

/// Words that stand beside a date without naming the event.
static FILLER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "date, dates, s, t, time, when, at, on, from, to, and, the, start, starts, doors, open, all, day, event, events, \
         upcoming, past, meeting, agenda, minutes, presentations, details, more, info, read, buy, get, tickets, rsvp, \
         monday, tuesday, wednesday, thursday, friday, saturday, sunday, video, end, \
         mon, tue, wed, thu, fri, sat, sun, click, here, view, download, link, pdf, \
         register, add, calendar, free, sold, out, datum, wann, um, am, uhr, termin, termine, le, a, fecha, hora, el",
    )
});

/// With the filler, these make a heading that could stand above anybody's list.
static GENERIC: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "meetings, schedule, schedules, scheduled, regular, public, monthly, next, previous, future, current, our, \
         information, agendas, notices, documents, archive, year, season, for, of, in, sitzungen, sitzungstermine, \
         january, february, march, april, may, june, july, august, september, october, november, december",
    )
});

/// The papers of a meeting, which are listed beside its date.
static PAPERS: LazyLock<Regex> = LazyLock::new(|| {
    let paper = "agendas?|minutes|notices?|packet|decisions|docket|addendum|audio|recording|transcript|materials|pdf";
    Regex::new(&format!(
        r"(?i)(?:[\s(\[.,|–-]*\b(?:(?:draft|final|amended|revised|approved) )?(?:{paper})\b[\s)\]:]*)+$"
    ))
    .expect("a constant pattern")
});

/// These speak of every event in a list.
static GENERAL: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "all [a-z]* ?(?:meetings|events|sessions|classes|concerts|talks|lectures|performances|shows|workshops|games), \
         (?:each|every) (?:meeting|event|session|class|concert|talk|lecture|performance|show|workshop), \
         (?:meetings|sessions|classes|concerts|talks|lectures|hearings|workshops) (?:are|will|begin|start|take|run|occur|at|convene), \
         meets, meet at, meet on, meeting times?, unless otherwise, jeweils, alle *sitzungen, toutes les, todas las",
    )
});

static OTHER_HOURS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "office hours, opening hours, business hours, hours of operation, office is open, (?:monday|mon) (?:to |through )?(?:friday|fri), \
         deadline, no later than, submitted, received, offnungszeiten",
    )
});

static PLACES: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new("location, where, venue, place, ort, wo, lieu, ou, lugar, donde, luogo, dove, locatie, waar")
});

pub(super) fn names_occasion(text: &str) -> bool {
    OCCASIONS.any_in(text)
}

/// For headings, links, and the class names of elements.
pub fn names_events(text: &str) -> bool {
    OCCASIONS.any_in(text) || PROGRAMMES.any_in(text)
}

pub(super) fn names_news(heading: &str) -> bool {
    NEWS.any_in(heading) && !names_events(heading)
}

pub(super) fn announces(sentence: &str) -> bool {
    ANNOUNCES.any_in(sentence)
}

pub(super) fn recalls(sentence: &str) -> bool {
    RECALLS.any_in(sentence)
}

pub(super) fn sets_limit(before_date: &str) -> bool {
    LIMITS.lead_up_to(before_date)
}

/// Not in "will not be cancelled", nor in "will be cancelled if it rains".
pub(super) fn cancels(text: &str) -> bool {
    let is_asserted = |before: &String| {
        let mut words = before.split_whitespace().rev();
        let is_to_come = before.ends_with(" be");
        match words.find(|word| !AUXILIARIES.any_in(word)) {
            Some(word) if NEGATIONS.any_in(word) => false,
            Some("may" | "might" | "could" | "can") => !is_to_come,
            _ => !(is_to_come && CONDITIONS.any_in(text)),
        }
    };
    CANCELS.any_in(text)
        && text.split([',', ';', ':', '(', '–', '—']).any(|clause| CANCELS.before_each(clause).iter().any(is_asserted))
}

pub(super) fn without_cancelling(title: &str) -> String {
    CANCELS.without(title)
}

/// As in "No meeting in August".
pub(super) fn denies(line: &str) -> bool {
    ["No ", "no ", "NO ", "Kein", "Pas d"].iter().any(|start| line.starts_with(start)) && names_occasion(line)
}

pub(super) fn is_filler(text: &str) -> bool {
    FILLER.make_up(text)
}

pub(super) fn is_generic(heading: &str) -> bool {
    words(heading).all(|(_, word)| FILLER.make_up(&word) || GENERIC.any_in(&word))
}

pub(super) fn names_paper(text: &str) -> bool {
    words(text).any(|(_, word)| PAPERS.is_match(&word))
}

pub(super) fn without_papers(title: &str) -> &str {
    &title[..PAPERS.find(title).map_or(title.len(), |found| found.start())]
}

pub(super) fn generalizes(text: &str) -> bool {
    GENERAL.any_in(text)
}

/// Such as the hours of an office, or the time by which comments are due.
pub(super) fn names_other_hours(text: &str) -> bool {
    OTHER_HOURS.any_in(text)
}

/// As "Regular board meeting" does, and the headline "Festival draws a crowd" does not.
pub(super) fn ends_in_occasion(heading: &str) -> bool {
    OCCASIONS.lead_up_to(heading)
}

pub(super) fn speaks_of_place(text: &str) -> bool {
    PLACES.any_in(text)
}

pub(super) fn labels_place(label: &str) -> bool {
    PLACES.any_in(label) && PLACES.make_up(label)
}
