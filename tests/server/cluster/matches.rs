//! A match whose node is killed.

use ballroom_protocol::client::Stream;
use ballroom_protocol::game::Game;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::scene::Phase;
use ballroom_tests::parsed;
use serde_json::json;

use super::{connect, host, three};

#[tokio::test(flavor = "multi_thread")]
async fn a_match_plays_on_after_a_failover_with_its_teams_and_its_score() {
    let mut cluster = three(json!(ballroom_world::builtin_scene("football"))).await;
    let owner = cluster.nodes.remove(cluster.owner().await);
    let mut ada = connect(&cluster.nodes[0]).name("Ada").stream(Stream::None).client().await.unwrap();
    let mut bo = connect(&cluster.nodes[1]).name("Bo").client().await.unwrap();
    ada.request(parsed!({ "type": "team", "team": "blue" })).await.unwrap();
    bo.request(parsed!({ "type": "team", "team": "red" })).await.unwrap();
    for command in [json!({ "type": "match", "do": "start" }), json!({ "type": "act", "do": [{ "score": "blue" }] })] {
        host(&owner).command("main", command).await.json();
    }
    drop(owner);

    let plays_on = |game: &Game| {
        game.phase == Phase::Playing
            && game.teams[1].score == 1
            && game.teams.iter().all(|team| !team.players.is_empty())
    };
    let heard =
        ada.until(|message| if let ServerMessage::Game(game) = message { Some(game).filter(plays_on) } else { None });
    let teams = heard.await.unwrap().teams;
    assert_eq!(Vec::from_iter(teams.iter().map(|team| team.players[0].name.as_str())), ["Bo", "Ada"]);
    assert_eq!(cluster.nodes[1].api.get("/api/rooms/main/game").await.json()["teams"], json!(teams));
}
