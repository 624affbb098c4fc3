//! A real nginx, running the file from the deployment guide with only its addresses and paths changed.

use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::{Child, Command};

use tempfile::TempDir;
use tokio::net::TcpStream;

const GUIDE: &str = include_str!("../../docs/deploy/nginx.conf");

/// It stops when dropped.
pub struct Nginx {
    /// Where it listens.
    pub address: SocketAddr,
    directory: TempDir,
    child: Child,
}

impl Nginx {
    /// The prefix that the guide's file serves Ballroom under.
    pub const PREFIX: &str = "/lab/physics";

    /// A port for nginx, which cannot pick its own.
    pub fn free_address() -> SocketAddr {
        TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
    }

    /// Proxies `address` to `server`. `directives` go in the `http` block.
    pub async fn start(address: SocketAddr, server: SocketAddr, has_tls: bool, directives: &str) -> Self {
        let directory = TempDir::new().unwrap();
        let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(directory.path().join("fullchain.pem"), certified.cert.pem()).unwrap();
        fs::write(directory.path().join("privkey.pem"), certified.signing_key.serialize_pem()).unwrap();
        let site = GUIDE
            .replace("443 ssl", &format!("{address} {}", if has_tls { "ssl" } else { "" }))
            .replace("/etc/ssl/example.org/", "")
            .replace("127.0.0.1:8080", &server.to_string());
        let scratch =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
        let whole = format!(
            "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {} {directives}\n{site} }}",
            scratch.concat()
        );
        fs::write(directory.path().join("nginx.conf"), whole).unwrap();

        let path = std::env::var("PATH").unwrap_or_default();
        let child = Command::new("nginx")
            .env("PATH", format!("{}/../target/tools/usr/sbin:{path}:/usr/sbin", env!("CARGO_MANIFEST_DIR")))
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(directory.path())
            .spawn()
            .expect("nginx is installed, or tests/run has fetched it");
        let nginx = Self { address, directory, child };
        crate::eventually("nginx listens", async || TcpStream::connect(address).await.ok()).await;
        nginx
    }

    /// The certificate that a client must trust.
    pub fn certificate(&self) -> PathBuf {
        self.directory.path().join("fullchain.pem")
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
