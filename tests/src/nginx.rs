//! A real nginx, running the file from the deployment guide with only its addresses and paths changed.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Child;

use tempfile::TempDir;
use tokio::net::TcpStream;

const GUIDE: &str = include_str!("../../docs/deploy/nginx.conf");
const CLUSTER_GUIDE: &str = include_str!("../../docs/deploy/cluster.conf");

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

    /// Proxies `address` to `server`. `directives` go in the `http` block.
    pub async fn start(address: SocketAddr, server: SocketAddr, has_tls: bool, directives: &str) -> Self {
        Self::run(address, has_tls, &format!("{directives}\n{}", GUIDE.replace("127.0.0.1:8080", &server.to_string())))
            .await
    }

    /// Spreads what comes to `address` over three nodes, each given as `HOST:PORT`.
    pub async fn balance(address: SocketAddr, nodes: [&str; 3]) -> Self {
        let name = |site: String, (number, node)| site.replace(&format!("10.0.0.{number}:8080"), node);
        Self::run(address, false, &(1..).zip(nodes).fold(CLUSTER_GUIDE.into(), name)).await
    }

    async fn run(address: SocketAddr, has_tls: bool, site: &str) -> Self {
        let directory = TempDir::new().unwrap();
        let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(directory.path().join("fullchain.pem"), certified.cert.pem()).unwrap();
        fs::write(directory.path().join("privkey.pem"), certified.signing_key.serialize_pem()).unwrap();
        let site = site
            .replace("443 ssl", &format!("{address} {}", if has_tls { "ssl" } else { "" }))
            .replace("/etc/ssl/example.org/", "")
            .replace("/var/log/nginx/", "");
        let scratch =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
        let whole = format!(
            "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {}\n{site} }}",
            scratch.concat()
        );
        fs::write(directory.path().join("nginx.conf"), whole).unwrap();

        let child = crate::tool("nginx")
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(directory.path())
            .spawn()
            .expect("nginx is installed, or tests/run has fetched it");
        let nginx = Self { address, directory, child };
        crate::eventually("nginx listens", async || TcpStream::connect(address).await.ok()).await;
        nginx
    }

    /// All that it has logged.
    pub fn logs(&self) -> String {
        ["ballroom.log", "ballroom-error.log"]
            .map(|log| fs::read_to_string(self.directory.path().join(log)).unwrap())
            .concat()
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
