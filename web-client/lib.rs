//! Ballroom's browser pages, bundled at build time. The server sends [`Page::html`] and serves each [`Asset`] at
//! `/assets/{name}`.

/// A script, style sheet or picture that a page loads.
#[derive(Debug)]
pub struct Asset {
    /// The file name under `/assets/`.
    pub name: &'static str,
    /// The value of the `Content-Type` header.
    pub content_type: &'static str,
    /// The value of the `ETag` header, which changes whenever the content does.
    pub etag: &'static str,
    /// The content.
    pub bytes: &'static [u8],
    /// The content in gzip, unless its format is already compressed.
    pub gzip: Option<&'static [u8]>,
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// Finds an asset by its file name.
pub fn asset(name: &str) -> Option<&'static Asset> {
    ASSETS.iter().find(|asset| asset.name == name)
}

/// The policy that the pages run under: nothing inline, and nothing from another host.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
     img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'";

/// A page that the server can send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The viewer of the room `main`, at `/`.
    Home,
    /// The viewer, at `/r/{room}`.
    Room,
    /// The phone controller, at `/r/{room}/remote`.
    Remote,
    /// The page that gives its visitor a copy of a room, at `/r/{room}/copy`.
    Copy,
    /// The player of recordings, at `/play`.
    Play,
}

impl Page {
    /// The page's HTML. Every address in it is relative, so it works under any path prefix.
    pub fn html(self) -> String {
        let (root, script) = match self {
            Page::Home => ("./", "viewer"),
            Page::Room => ("../", "viewer"),
            Page::Remote => ("../../", "remote"),
            Page::Copy => ("../../", "copy"),
            Page::Play => ("./", "play"),
        };
        // The browser would otherwise learn of the viewer's chunks only once it had the viewer.
        let chunks = ASSETS.iter().filter(|asset| script == "viewer" && asset.name.starts_with("chunk-"));
        let preloads: String =
            chunks.map(|chunk| format!(r#"<link rel="modulepreload" href="{root}assets/{}">"#, chunk.name)).collect();
        let html = include_str!("src/pages/page.html");
        html.replace("{root}", root).replace("{script}", script).replace("{preloads}", &preloads)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_asset_that_a_page_names_is_embedded() {
        for page in [Page::Home, Page::Room, Page::Remote, Page::Copy, Page::Play] {
            let html = page.html();
            let names: Vec<_> = html.split("/assets/").skip(1).filter_map(|rest| rest.split('"').next()).collect();
            assert!(names.len() > 3 || names.len() == 3 && matches!(page, Page::Remote | Page::Copy | Page::Play));
            assert!(names.iter().all(|name| asset(name).is_some()), "{names:?}");
        }
    }
}
