//! The real binary, on scratch folders and loopback servers. One test binary, since each costs a link.

mod calendar;
mod circles;
mod devices;
mod doubt;
mod engines;
mod erasing;
mod faults;
mod feeds;
mod finding;
mod forgetting;
mod formats;
mod giveaways;
mod hints;
mod import;
mod later_changes;
mod ledger;
mod legibility;
mod peers;
mod port;
mod privacy;
mod proxy;
mod reading;
mod recommend;
mod rules;
mod search;
mod support;
