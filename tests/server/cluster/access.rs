//! Getting into NATS, and being told why not.

use std::fs;

use ballroom_tests::{Cluster, NatsServer, free_address};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use nkeys::KeyPair;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::ballroom;

async fn nats(settings: &str) -> NatsServer {
    NatsServer::with(&format!("{}\n{settings}", NatsServer::JETSTREAM)).await
}

fn start_error(url: &str, args: &[&str]) -> String {
    let output = ballroom().args(["--listen", "127.0.0.1:0", "--nats", url]).args(args).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

async fn assert_serves(url: &str, args: &[&str]) {
    assert!(!Cluster::node(ballroom(), url, args).api.state("main").await.bodies.is_empty());
}

#[track_caller]
fn assert_says(message: String, words: &str) {
    assert!(message.contains(words) && !message.contains("secret"), "{message}");
}

#[tokio::test]
async fn a_nats_that_cannot_be_used_is_explained_at_the_start() {
    let nowhere = free_address();
    assert_says(
        start_error(&format!("nats://me:secret@{nowhere}"), &[]),
        &format!("cannot connect to NATS at nats://{nowhere}"),
    );
    assert_says(start_error("http://me:secret@localhost", &[]), "invalid scheme");
    assert_says(start_error(&NatsServer::with("").await.url(), &[]), "start nats-server with --jetstream");
    assert_says(start_error(&nats("").await.url(), &["--nats-replicas", "3"]), "--nats-replicas 3: ");
}

#[tokio::test]
async fn a_password_or_a_token_goes_in_the_address() {
    let by_password = nats("authorization { user: me, password: \"secret@/:\" }").await;
    assert_says(start_error(&format!("nats://me:secret@{}", by_password.address), &[]), "authorization violation");
    assert_serves(&format!("nats://me:secret%40%2F%3A@{}", by_password.address), &[]).await;
    let by_token = nats("authorization { token: secret }").await;
    assert_serves(&format!("nats://secret@{}", by_token.address), &[]).await;
}

#[tokio::test]
async fn tls_checks_both_sides() {
    let directory = TempDir::new().unwrap();
    let write = |name: &str, pem: String| {
        fs::write(directory.path().join(name), pem).unwrap();
        directory.path().join(name).to_str().unwrap().to_owned()
    };
    let [(server, server_key), (client, client_key)] = ["server", "client"].map(|name| {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        (write(name, made.cert.pem()), write(&format!("{name}-key"), made.signing_key.serialize_pem()))
    });
    let nats =
        nats(&format!("tls {{ cert_file: {server:?}, key_file: {server_key:?}, ca_file: {client:?}, verify: true }}"))
            .await;
    let url = format!("tls://{}", nats.address);

    let shown = ["--nats-cert", &client, "--nats-key", &client_key];
    assert_says(start_error(&url, &shown), "certificate");
    assert_says(start_error(&url, &["--nats-ca", &server]), "cannot connect to NATS");
    assert_serves(&url, &[&shown[..], &["--nats-ca", &server]].concat()).await;
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, claims: Value) -> String {
    let encode = |part: &[u8]| BASE64_URL_SAFE_NO_PAD.encode(part);
    let body = json!({ "iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "nats": claims });
    let signed = [json!({ "typ": "JWT", "alg": "ed25519-nkey" }), body]
        .map(|part| encode(part.to_string().as_bytes()))
        .join(".");
    format!("{signed}.{}", encode(&issuer.sign(signed.as_bytes()).unwrap()))
}

#[tokio::test]
async fn a_credentials_file_names_a_user_of_an_account() {
    let (operator, system, account, user) =
        (KeyPair::new_operator(), KeyPair::new_account(), KeyPair::new_account(), KeyPair::new_user());
    let unlimited = json!({ "subs": -1, "data": -1, "payload": -1, "conn": -1, "disk_storage": -1, "streams": -1 });
    let preload = |account: &KeyPair, limits| {
        format!(
            "{}: {}",
            account.public_key(),
            jwt(&operator, account, json!({ "type": "account", "version": 2, "limits": limits }))
        )
    };
    let nats = nats(&format!(
        "operator: {}\nsystem_account: {}\nresolver: MEMORY\nresolver_preload {{\n{}\n{}\n}}",
        jwt(&operator, &operator, json!({ "type": "operator", "version": 2 })),
        system.public_key(),
        preload(&system, json!({})),
        preload(&account, unlimited),
    ))
    .await;

    let token = jwt(&account, &user, json!({ "type": "user", "version": 2, "subs": -1, "data": -1, "payload": -1 }));
    let block = |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n");
    let file = nats.directory().join("user.creds").to_str().unwrap().to_owned();
    assert_says(start_error(&nats.url(), &["--nats-creds", &file]), "user.creds");
    fs::write(&file, block("NATS USER JWT", token) + &block("USER NKEY SEED", user.seed().unwrap())).unwrap();
    assert_says(start_error(&nats.url(), &[]), "authorization violation");
    assert_serves(&nats.url(), &["--nats-creds", &file]).await;
}
