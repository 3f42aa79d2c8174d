//! Builds the page into `target/site`, and serves it to this machine.
//!
//! `cargo page [PORT]`; with `--build` it only builds. Port 0 takes any that is free.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tiny_http::{Header, Response, Server};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    let web = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = std::env::var_os("CARGO_TARGET_DIR");
    let target = target.map_or_else(|| web.with_file_name("target"), PathBuf::from);
    let site = target.join("site");
    build(web, &target, &site)?;
    match std::env::args().nth(1).as_deref() {
        Some("--build") => println!("The page is in {}", site.display()),
        port => serve(
            &site,
            port.unwrap_or("8000").parse().map_err(|_| "expected a port, or --build")?,
        )?,
    }
    Ok(())
}

fn build(web: &Path, target: &Path, site: &Path) -> Result<(), Box<dyn Error>> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--profile=page", "--package=wantam-web", "--target", TARGET]);
    if !cargo.arg("--target-dir").arg(target).status()?.success() {
        return Err(format!("the build failed; it needs `rustup target add {TARGET}`").into());
    }
    if site.exists() {
        fs::remove_dir_all(site)?;
    }
    let module = target.join(TARGET).join("page/wantam_web.wasm");
    Bindgen::new()
        .input_path(module)
        .out_name("engines")
        .web(true)?
        .remove_name_section(true)
        .generate(site)?;
    for file in fs::read_dir(web.join("site"))? {
        let file = file?;
        if file.path().extension().is_some_and(|extension| extension != "ts") {
            fs::copy(file.path(), site.join(file.file_name()))?;
        }
    }
    Ok(())
}

fn serve(site: &Path, port: u16) -> Result<(), Box<dyn Error>> {
    let server =
        Server::http(("127.0.0.1", port)).map_err(|error| format!("port {port}: {error}"))?;
    println!("The page is at http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let name = request.url().split('?').next().and_then(|path| path.strip_prefix('/'));
        let name = name.filter(|name| !name.is_empty()).unwrap_or("index.html");
        // The site has no folders, and only what it lists is served.
        let file = fs::read_dir(site)?.flatten().find(|file| file.file_name() == name);
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            Some("svg") => "image/svg+xml",
            _ => "application/wasm",
        };
        let header = Header::from_bytes("Content-Type", kind).map_err(|()| "a bad header")?;
        // A browser may hang up at any time.
        let _ = match file.and_then(|file| fs::File::open(file.path()).ok()) {
            Some(file) => request.respond(Response::from_file(file).with_header(header)),
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}
