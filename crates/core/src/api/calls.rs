//! Every call: its name, who may make it, and the part that answers.

use privet_features::calendar::CalendarRequest;
use privet_features::reading::FromPage;
use privet_profile::backup::PickedBackup;
use privet_profile::clicks::Hidden;
use privet_profile::topic_search::find_topics;
use privet_profile::{Error, pausing};
use privet_search::Searches;
use privet_search::suggest::{self, Typed};

use super::{Call, Context, Nothing, Showing};
use crate::access::Access::{Extension, Guest, Owner};
use crate::{doctor, forgetting, status};

pub(super) fn all() -> impl Iterator<Item = Call> {
    [app(), profile(), search(), recommendations(), calendar(), devices(), import(), browser(), legibility()]
        .into_iter()
        .flatten()
}

fn app() -> Vec<Call> {
    vec![
        Call::by_caller("status", Guest, |privet, caller, Nothing {}| status::status(privet, caller)),
        Call::new("finish_setup", Owner, |privet, Nothing {}| status::finish_setup(&privet.person.profile)),
        Call::new("damage", Owner, |privet, Nothing {}| privet.damage()),
        Call::waiting("checkup", Owner, async |it, Nothing {}| doctor::checkup(&it.privet).await),
        Call::new("pairing_code", Owner, |privet, Nothing {}| privet.access.pairing_code()),
        Call::by_caller("pair", Guest, |privet, caller, input| privet.access.pair(caller, input)),
        Call::new("prove", Guest, |privet, input| privet.access.prove(input)),
        Call::by_caller("paired_browsers", Owner, |privet, caller, Nothing {}| privet.access.paired_browsers(caller)),
        Call::new("revoke_browser", Owner, |privet, input| privet.access.revoke_browser(input)),
        Call::new("settings", Owner, |privet, Nothing {}| privet.person.config.view()),
        Call::new("change_settings", Owner, |privet, input| privet.person.config.patch(input)),
        Call::waiting("fetch_encoder", Owner, async |it, Nothing {}| it.privet.person.encoder.fetch().await),
    ]
}

fn profile() -> Vec<Call> {
    vec![
        Call::new("topics", Owner, |privet, Showing { show_private }| privet.person.topics.list(show_private)),
        Call::new("mark", Owner, |privet, input| privet.person.topics.mark(input)),
        Call::new("classify", Owner, |privet, input| privet.person.topics.classify(input)),
        Call::new("find_topics", Owner, |privet, input| {
            find_topics(&privet.person.profile, &privet.person.encoder, input)
        }),
        Call::new("why_private", Owner, |privet, input| privet.person.review.explain(input)),
        Call::new("not_private", Owner, |privet, input| privet.person.review.not_private(input)),
        Call::new("review_private", Owner, |privet, input| privet.person.review.list(input)),
        Call::new("choose", Owner, |privet, input| privet.person.choices.choose(input)),
        Call::new("choices", Owner, |privet, Showing { show_private }| privet.person.choices.list(show_private)),
        Call::new("rank_sites", Owner, |privet, input| privet.person.choices.rank_sites(input)),
        Call::new("accept_marks", Owner, |privet, Nothing {}| privet.person.choices.accept_marks()),
        Call::new("recent_visits", Owner, |privet, input| privet.person.history.recent_visits(input)),
        Call::new("search_history", Owner, |privet, input| privet.person.finder.search(input)),
        Call::new("find_pages", Owner, |privet, input| Ok(privet.person.finder.search(input)?.pages)),
        Call::new("matching_passages", Owner, |privet, input| privet.person.finder.matching_passages(input)),
        Call::new("kept_text", Owner, |privet, input| privet.person.finder.kept_text(input)),
        Call::new("topic_pages", Owner, |privet, input| privet.person.history.topic_pages(input)),
        Call::new("ledger", Owner, |privet, input| privet.person.ledger_view.page(input)),
        Call::new("pause", Extension, |privet, input| pausing::pause(&privet.person.profile, input)),
        Call::new("missed_pause", Extension, |privet, input| pausing::missed_pause(&privet.person.profile, input)),
        Call::new("forget", Owner, forgetting::forget),
        Call::new("forget_preview", Owner, |privet, input| privet.person.eraser.preview(input)),
        Call::new("forget_reach", Owner, |privet, input| forgetting::reach(privet, &input)),
        Call::new("export", Owner, |privet, input| privet.person.exporter.part(input)),
        Call::new("export_file", Owner, |privet, input| privet.person.exporter.write_file(input)),
        Call::new("back_up", Owner, |privet, input| privet.person.backups.back_up(input)),
        Call::new("restore", Owner, |privet, input| privet.person.backups.restore(input)),
        Call::new("restore_upload", Owner, |privet, PickedBackup { upload, request }| {
            privet.person.backups.restore_from(privet.importer.take_upload(upload)?.path(), request)
        }),
    ]
}

fn search() -> Vec<Call> {
    vec![
        Call::waiting("search", Guest, async |it, input| it.privet.searches.search(input, it.caller.asker()).await),
        Call::waiting("search_update", Guest, async |it, input| {
            it.privet.searches.update(input, it.caller.asker()).await
        }),
        Call::waiting("search_more", Guest, async |it, input| it.privet.searches.more(input, it.caller.asker()).await),
        Call::waiting("search_next_engine", Guest, async |it, input| {
            it.privet.searches.next_engine(input, it.caller.asker()).await
        }),
        Call::waiting("thumbnails", Guest, async |it, input| {
            it.privet.searches.thumbnails(input, it.caller.asker()).await
        }),
        Call::waiting("search_json", Owner, async |it, input| it.privet.searches.search_json(input).await),
        Call::waiting("accept_hint", Owner, async |it, input| it.privet.searches.accept_hint(input).await),
        Call::new("open_without_trace", Owner, |privet, url| privet.person.clicks.note(&url, Hidden::NoTrace)),
        Call::new("open_result", Owner, |privet, input| privet.searches.open_result(input)),
        Call::waiting("reject_result", Owner, async |it, input| it.privet.searches.reject_result(input).await),
        Call::new("try_query", Owner, |privet, input| privet.searches.try_query(input)),
        Call::new("suggest", Owner, |privet, Typed { typed, show_private }| {
            suggest::suggest(&privet.person, &typed, show_private)
        }),
        Call::new("imported_bangs", Owner, |privet, input| privet.engines.imported_bangs(input)),
        Call::waiting("import_bangs", Owner, async |it, input| it.privet.engines.import_bangs(input).await),
        Call::new("remove_imported_bangs", Owner, |privet, Nothing {}| privet.engines.remove_imported_bangs()),
        Call::by_caller("bangs", Guest, |privet, caller, Nothing {}| Ok(privet.engines.bangs(caller.asker()))),
        Call::new("engines", Owner, |privet, Nothing {}| privet.engines.list()),
        Call::new("change_engines", Owner, |privet, input| privet.engines.change(input)),
        Call::waiting("test_engine", Owner, async |it, input| it.privet.engines.test(input).await),
        Call::new("read_document", Owner, |privet, input| privet.engines.read_document(input)),
        Call::new("exposure", Owner, |privet, Showing { show_private }| privet.searches.exposure(show_private)),
    ]
}

fn recommendations() -> Vec<Call> {
    vec![
        Call::new("recommendations", Extension, |privet, input| privet.recommendations.lists(input)),
        Call::new("next_pages", Owner, |privet, input| privet.recommendations.next_pages(input)),
        Call::new("dismiss_recommendation", Extension, |privet, input| privet.recommendations.dismiss(input)),
        Call::new("circles", Owner, |privet, Nothing {}| privet.circles.list()),
        Call::new("create_circle", Owner, |privet, input| privet.circles.create(input)),
        Call::new("join_circle", Owner, |privet, input| privet.circles.join(input)),
        Call::new("circle_invitation", Owner, |privet, input| privet.circles.invite(input)),
        Call::new("set_circle_sites", Owner, |privet, input| privet.circles.set_sites(input)),
        Call::new("circle_share", Owner, |privet, input| privet.circles.preview(input)),
        Call::new("circle_members", Owner, |privet, input| privet.circles.members(input)),
        Call::new("sync_circle", Owner, |privet, input| privet.circles.sync(input)),
        Call::new("leave_circle", Owner, |privet, input| privet.circles.leave(input)),
    ]
}

fn calendar() -> Vec<Call> {
    vec![
        Call::by_caller("calendar", Extension, |privet, caller, request: CalendarRequest| {
            if request.show_private && caller.access < Owner {
                return Err(Error::Denied);
            }
            privet.events.calendar(&request)
        }),
        Call::new("export_calendar", Owner, |privet, input| privet.events.export(input)),
        Call::new("dismiss_event", Extension, |privet, input| privet.events.dismiss_event(input)),
        Call::new("dismiss_change", Extension, |privet, input| privet.events.dismiss_change(input)),
        Call::new("watched_sites", Owner, |privet, Showing { show_private }| privet.watcher.list(show_private)),
        Call::new("watch_site", Owner, |privet, input| privet.watcher.watch(input)),
        Call::new("import_feeds", Owner, |privet, input| privet.watcher.import_feeds(input)),
        Call::new("suggested_feeds", Owner, |privet, Nothing {}| privet.watcher.suggest_feeds()),
        Call::new("unwatch_site", Owner, |privet, input| privet.watcher.unwatch(input)),
        Call::waiting("check_watched_sites", Owner, async |it, input| it.privet.watcher.check_now(input).await),
    ]
}

fn devices() -> Vec<Call> {
    vec![
        Call::new("devices", Owner, |privet, Nothing {}| privet.devices.view()),
        Call::new("devices_create", Owner, |privet, input| privet.devices.create(input)),
        Call::new("devices_join", Owner, |privet, input| privet.devices.join(input)),
        Call::new("devices_invitation", Owner, |privet, Nothing {}| privet.devices.invite()),
        Call::new("devices_sync", Owner, |privet, Nothing {}| privet.devices.sync_now()),
        Call::new("devices_leave", Owner, |privet, Nothing {}| privet.devices.leave()),
    ]
}

fn import() -> Vec<Call> {
    vec![
        Call::new("import", Owner, |privet, input| privet.importer.import(input)),
        Call::new("import_again", Owner, |privet, input| privet.importer.import_again(input)),
        Call::new("import_status", Owner, |privet, Nothing {}| privet.importer.status()),
        Call::new("cancel_import", Owner, |privet, Nothing {}| privet.importer.cancel()),
        Call::new("browsers", Owner, |privet, Nothing {}| privet.importer.browsers()),
        Call::new("keep_up", Owner, |privet, input| privet.importer.keep_up(input)),
        Call::new("upload_part", Owner, |privet, input| privet.importer.upload_part(input)),
        Call::new("import_upload", Owner, |privet, input| privet.importer.import_upload(input)),
    ]
}

fn browser() -> Vec<Call> {
    vec![
        Call::new("from_page_reading", Extension, |privet, input| privet.tracker.report(input)),
        Call::new("interest_reasons", Owner, |privet, input| privet.tracker.interest_reasons(input)),
        Call::new("page_status", Extension, |privet, input| privet.tracker.page_status(input)),
        Call::new("choose_for_page", Extension, |privet, input| privet.tracker.choose_for_page(input)),
        Call::waiting("panel_search", Extension, async |it, input| panel(&it)?.panel_search(input).await),
        Call::waiting("panel_open", Extension, async |it, input| panel(&it)?.panel_open(input).await),
        Call::waiting("panel_accept_hint", Extension, async |it, input| panel(&it)?.panel_accept_hint(input).await),
        Call::new("browser_setup", Owner, |privet, Nothing {}| privet.proxy_keys.browser_setup()),
        Call::new("confirm_authority", Owner, |privet, input| privet.proxy_keys.confirm_authority(input)),
        Call::new("renew_proxy_password", Owner, |privet, Nothing {}| privet.proxy_keys.renew_proxy_password()),
    ]
}

/// The proxy's password has the extension's access too, but no panel.
fn panel(Context { privet, caller }: &Context) -> Result<&Searches, Error> {
    if caller.access == Owner || caller.browser.is_some() { Ok(&privet.searches) } else { Err(Error::Denied) }
}

fn legibility() -> Vec<Call> {
    vec![
        Call::new("from_page_legibility", Extension, |privet, page: FromPage<Nothing>| {
            privet.legibility.is_in_use(&page.url)
        }),
        Call::new("legibility_policy", Extension, |privet, input| privet.legibility.policy(input)),
        Call::new("legibility_feedback", Extension, |privet, input| privet.legibility.feedback(input)),
        Call::new("legibility_set_site", Extension, |privet, input| privet.legibility.set_site(input)),
        Call::waiting("legibility_translate", Extension, async |it, input| {
            it.privet.translations.translate(input).await
        }),
        Call::new("legibility_profile", Owner, |privet, Nothing {}| privet.legibility.view()),
        Call::new("legibility_edit", Owner, |privet, input| privet.legibility.edit(input)),
    ]
}
