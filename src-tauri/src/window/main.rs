//! Privet with the desktop window. It shows the port's own page, and is handed the token in place of pairing.

mod desktop;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use privet_core::Privet;
use privet_shell::{Mode, Stop};
use tauri::webview::{DownloadEvent, NewWindowResponse};
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent, Wry};
use tauri_plugin_opener::OpenerExt;
use tokio::runtime::Runtime;

const WINDOW: &str = "main";

fn main() -> std::process::ExitCode {
    privet_shell::main(Some(privet_shell::Window { show, raise_other, alert }))
}

#[cfg(target_os = "linux")]
fn alert(error: &str) {
    use gtk::prelude::DialogExt;
    if gtk::init().is_ok() {
        let dialog =
            gtk::MessageDialog::builder().message_type(gtk::MessageType::Error).buttons(gtk::ButtonsType::Close);
        dialog.title("Privet").text("Privet cannot start").secondary_text(error).build().run();
    }
}

/// Only Linux has a launcher's entry.
#[cfg(not(target_os = "linux"))]
fn alert(_: &str) {}

/// There is one instance for each data folder.
fn app(folder: &Path) -> Result<(tauri::Builder<Wry>, tauri::Context<Wry>)> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let mut context = tauri::generate_context!();
    let folder = BuildHasherDefault::<DefaultHasher>::default().hash_one(folder.canonicalize()?);
    context.config_mut().identifier += &format!(".f{folder:x}");
    Ok((tauri::Builder::default().plugin(tauri_plugin_single_instance::init(|app, _, _| raise(app))), context))
}

/// The plugin ends this process once it has reached the other's window.
fn raise_other(folder: &Path) -> Result<()> {
    let (builder, context) = app(folder)?;
    builder.build(context)?;
    anyhow::bail!(
        "Privet is already running on this data folder, without a window. Stop it first, or pair a browser with it (`privet pair`)"
    )
}

fn show(runtime: &Runtime, privet: &Arc<Privet>, mode: Mode, stop: Stop) -> Result<()> {
    tauri::async_runtime::set(runtime.handle().clone());
    let (builder, context) = app(privet.folder())?;
    let opener = tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build();
    let app = builder.plugin(opener).build(context)?;
    let has_tray = mode != Mode::Demo && desktop::integrate(app.handle(), privet)?;
    open(app.handle(), privet, has_tray, has_tray && mode == Mode::Window { hidden: true })?;
    let handle = app.handle().clone();
    runtime.spawn(async move {
        stop.await;
        handle.exit(0);
    });
    app.run_return(|_, _| {});
    Ok(())
}

fn open(app: &AppHandle, privet: &Arc<Privet>, has_tray: bool, hidden: bool) -> Result<()> {
    let home: Url = format!("http://127.0.0.1:{}/", privet.port()).parse()?;
    let origin = home.origin();
    let script = format!(
        "if (location.origin === {:?}) {{ window.privetToken = {:?}; window.privetOnWayland = {}; }}",
        origin.ascii_serialization(),
        privet.access.token(),
        desktop::is_wayland()
    );
    let (for_links, for_windows) = (app.clone(), app.clone());
    let window = WebviewWindowBuilder::new(app, WINDOW, WebviewUrl::External(home))
        .title("Privet")
        .inner_size(1180.0, 800.0)
        .min_inner_size(420.0, 480.0)
        .visible(!hidden)
        // The web view keeps nothing on disk, where forgetting could not reach. WebDriver cannot attach to such a
        // view, and brings a throwaway session of its own.
        .incognito(!std::env::var("TAURI_WEBVIEW_AUTOMATION").is_ok_and(|value| value == "true"))
        .data_directory(privet.folder().join("webview"))
        .disable_drag_drop_handler()
        .zoom_hotkeys_enabled(true)
        .initialization_script(script)
        .on_navigation(move |url| url.origin() == origin || !open_in_browser(&for_links, url))
        .on_new_window(move |url, _| {
            open_in_browser(&for_windows, &url);
            NewWindowResponse::Deny
        })
        // A web view shows nothing of a download.
        .on_download(|view, event| {
            if let DownloadEvent::Finished { path, success, .. } = event {
                let detail =
                    serde_json::json!({ "path": path.map(|path| path.display().to_string()), "success": success });
                let _ =
                    view.eval(format!("dispatchEvent(new CustomEvent('privet-downloaded', {{ detail: {detail} }}))"));
            }
            true
        })
        .build()?;
    let (privet, shown) = (privet.clone(), window.clone());
    window.on_window_event(move |event| {
        if let WindowEvent::CloseRequested { api, .. } = event
            && has_tray
            && privet.settings().desktop.close_to_tray
        {
            api.prevent_close();
            let _ = shown.hide();
        }
    });
    Ok(())
}

/// Returns whether the address is one that the window must not load.
fn open_in_browser(app: &AppHandle, url: &Url) -> bool {
    if matches!(url.scheme(), "http" | "https") {
        let _ = app.opener().open_url(url.as_str(), None::<&str>);
    }
    url.scheme() != "about"
}

/// Tauri asks for the focus only if the window is visible already, and shows it a moment later.
#[cfg(target_os = "linux")]
fn take_focus(window: &tauri::WebviewWindow) {
    use gtk::prelude::{GtkWindowExt, WidgetExt};
    let shown = window.clone();
    let _ = window.run_on_main_thread(move || {
        if let Ok(window) = shown.gtk_window() {
            window.show_all();
            window.present();
        }
    });
}

fn raise(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(WINDOW) {
        let _ = (window.show(), window.unminimize(), window.set_focus());
        #[cfg(target_os = "linux")]
        take_focus(&window);
        let _ = window.eval("dispatchEvent(new Event('privet-raised'))");
    }
}
