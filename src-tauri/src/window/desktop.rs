//! The tray icon, start at login and the global shortcut, kept in step with the settings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::Result;
use privet_core::Privet;
use privet_profile::settings::DesktopSettings;
use tauri::AppHandle;
use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_global_shortcut::GlobalShortcutExt;

use super::raise;

/// Returns whether there is a tray icon.
pub(super) fn integrate(app: &AppHandle, privet: &Arc<Privet>) -> Result<bool> {
    let folder = privet.folder().to_string_lossy();
    // The entry is one line of words, so a path with spaces needs quotes.
    let folder = if cfg!(target_os = "macos") { folder.into_owned() } else { format!("\"{folder}\"") };
    app.plugin(
        tauri_plugin_autostart::Builder::new()
            .app_name("Privet")
            .args(["--data-dir", &folder, "--hidden", "--alert"])
            .build(),
    )?;
    let shortcuts = tauri_plugin_global_shortcut::Builder::new().with_handler(|app, _, _| raise(app));
    let has_shortcuts = app.plugin(shortcuts.build()).is_ok();

    let (handle, privet) = (app.clone(), privet.clone());
    tauri::async_runtime::spawn(async move {
        let (mut changes, mut applied) = (privet.person.config.changes(), DesktopSettings::default());
        loop {
            let wanted = privet.settings().desktop.clone();
            if wanted != applied {
                let outcome = privet_profile::blocking(|| apply(&handle, &applied, &wanted, has_shortcuts));
                privet.person.upkeep.report_trouble("desktop", outcome.err().map(|error| format!("{error:#}")));
                applied = wanted;
            }
            if changes.changed().await.is_err() {
                break;
            }
        }
    });
    // On Linux the tray's library is loaded only now, and its absence is a panic.
    Ok(catch_unwind(AssertUnwindSafe(|| tray(app))).is_ok_and(|tray| tray.is_ok()))
}

/// The shortcut is grabbed through X11, which on Wayland succeeds and then never hears a key.
pub(super) fn is_wayland() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
}

fn apply(app: &AppHandle, before: &DesktopSettings, wanted: &DesktopSettings, has_shortcuts: bool) -> Result<()> {
    use anyhow::Context;
    if wanted.start_at_login != before.start_at_login {
        let entry = app.autolaunch();
        (if wanted.start_at_login { entry.enable() } else { entry.disable() })
            .context("`desktop.start_at_login` could not be applied")?;
    }
    if wanted.shortcut != before.shortcut && !is_wayland() {
        anyhow::ensure!(has_shortcuts, "`desktop.shortcut`: this desktop lets no program set a global shortcut");
        app.global_shortcut().unregister_all()?;
        if !wanted.shortcut.trim().is_empty() {
            app.global_shortcut()
                .register(wanted.shortcut.trim())
                .context("`desktop.shortcut` could not be set; try Ctrl+Alt+Space")?;
        }
    }
    Ok(())
}

fn tray(app: &AppHandle) -> Result<()> {
    let menu = MenuBuilder::new(app).text("open", "Open Privet").separator().text("quit", "Quit").build()?;
    let icon = app.default_window_icon().cloned().ok_or_else(|| anyhow::anyhow!("no icon"))?;
    let tray = TrayIconBuilder::new().icon(icon).tooltip("Privet").menu(&menu);
    tray.on_menu_event(|app, event| if event.id() == "quit" { app.exit(0) } else { raise(app) }).build(app)?;
    Ok(())
}
