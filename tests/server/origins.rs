//! Pages from other sites, and names that are not the server's.

use ballroom::Config;
use ballroom_tests::Api;
use tungstenite::client::IntoClientRequest;

use crate::Running;

async fn upgrade_status(running: &Running, origin: &str) -> u16 {
    let mut request = format!("ws://{}/r/main/ws", running.server.address()).into_client_request().unwrap();
    request.headers_mut().insert("origin", origin.parse().unwrap());
    let connect = move || match tungstenite::connect(request) {
        Ok((_, response)) => response.status().as_u16(),
        Err(tungstenite::Error::Http(response)) => response.status().as_u16(),
        Err(other) => panic!("{other}"),
    };
    tokio::task::spawn_blocking(connect).await.unwrap()
}

#[tokio::test]
async fn a_foreign_page_or_name_is_refused_with_the_flag_that_would_allow_it() {
    let running = Running::with(Config::default()).await;
    let create = async |api: Api| api.send("POST", "/api/rooms", "{}").await;
    for origin in ["https://other.example", "http://127.0.0.1:1", "null"] {
        assert!(
            create(running.guest.with("origin", origin))
                .await
                .refusal(403, "foreign_origin")
                .contains("--allow-origin")
        );
        assert_eq!(upgrade_status(&running, origin).await, 403);
    }
    let rebound = running.guest.with("host", "other.example").with("origin", "http://other.example");
    assert!(create(rebound).await.refusal(403, "foreign_host").contains("--public-url"));

    create(running.guest.with("origin", &running.server.url())).await.json();
    create(running.guest.with("host", "localhost:8080").with("origin", "http://localhost:8080")).await.json();
    assert_eq!(upgrade_status(&running, &running.server.url()).await, 101);
}

#[tokio::test]
async fn an_allowed_site_gets_in_and_is_told_so_in_the_preflight() {
    let allowed_origins = vec!["HTTPS://School.example:443/".into()];
    let running = Running::with(Config { allowed_origins, ..Config::default() }).await;
    let page = running.guest.with("origin", "https://school.example");
    let preflight = page.with("access-control-request-method", "POST").send("OPTIONS", "/api/rooms", "").await;
    assert_eq!(preflight.headers["access-control-allow-origin"], "https://school.example");
    assert_eq!(upgrade_status(&running, "https://school.example").await, 101);
    assert_eq!(upgrade_status(&running, "http://school.example").await, 403);
}
