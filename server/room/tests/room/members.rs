//! Who gets in, and how much guests may add.

use ballroom_protocol::ErrorCode;
use ballroom_room::{Caller, ClientAction, Input, JoinRequest, RoomConfig};
use serde_json::json;

use crate::driver::{Driver, config, drifting, guest, host, spawn};

fn resuming(token: &str) -> JoinRequest {
    JoinRequest { resume: Some(token.into()), ..JoinRequest::default() }
}

#[test]
fn a_token_brings_a_player_back_and_ends_their_other_connection() {
    let mut driver = Driver::new(drifting());
    let (first, welcome) = driver.join(0, JoinRequest::default()).unwrap();
    assert_eq!(driver.join(0, resuming(&welcome.resume)).unwrap().1.player, welcome.player);
    assert_eq!(driver.closed[&first].code, ErrorCode::Replaced);
    assert_ne!(driver.join(0, resuming("1.00")).unwrap().1.player, welcome.player);
}

#[test]
fn a_locked_room_takes_only_its_host_and_the_players_that_were_not_removed() {
    let mut driver = Driver::new(drifting());
    let [(_, friend), (_, pest)] = [(); 2].map(|()| driver.join(0, JoinRequest::default()).unwrap());
    driver.command(host(), json!({ "type": "kick", "player": pest.player })).unwrap();
    driver.command(host(), json!({ "type": "settings", "locked": true })).unwrap();

    let mut driver = driver.after_crash(1);
    let with_key = |key: &str| JoinRequest { caller: Caller { key: Some(key.into()), ..host() }, ..Default::default() };
    let requests = [
        JoinRequest::default(),
        resuming(&pest.resume),
        resuming(&friend.resume),
        with_key("no"),
        with_key(crate::driver::KEY),
    ];
    let outcomes = requests.map(|request| driver.join(0, request).err());
    assert_eq!(outcomes, [Some(ErrorCode::Locked), Some(ErrorCode::Kicked), None, Some(ErrorCode::WrongKey), None]);
    let may_read =
        [None, Some(&*pest.resume), Some(&*friend.resume)].map(|secret| driver.room.check_reader(secret).is_ok());
    assert_eq!(may_read, [false, false, true]);
}

#[test]
fn the_cap_on_clients_is_for_each_node_and_not_for_the_host() {
    let mut driver = Driver::with("lab", drifting(), RoomConfig { max_clients: 1, ..config() });
    let first = driver.member(guest(1));
    assert_eq!(driver.join(0, JoinRequest::default()).err(), Some(ErrorCode::RoomFull));
    driver.join(1, JoinRequest::default()).unwrap();
    driver.handle(Input::Client(first, ClientAction::Leave));
    driver.member(guest(2));
    driver.member(host());
}

#[test]
fn each_address_may_add_half_of_what_the_others_have_left() {
    let mut driver = Driver::with("lab", drifting(), RoomConfig { max_guest_weight: 16, ..config() });
    let added = [1, 2, 3].map(|address| (0..16).filter(|_| driver.command(guest(address), spawn(9.0)).is_ok()).count());
    assert_eq!(added, [8, 4, 2]);
}
