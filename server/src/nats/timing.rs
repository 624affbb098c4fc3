//! The times that make failures short and safe. They depend on each other, so they stand together.

use std::time::Duration;

/// How long after its last renewal NATS forgets a lease. It is most of the time that a dead node's rooms stand still.
pub const LEASE_LIFETIME: Duration = Duration::from_secs(3);

/// How long after asking for a renewal a node relies on it.
pub const LEASE_VALIDITY: Duration = Duration::from_millis(2500);

pub const RENEWAL_PAUSE: Duration = Duration::from_millis(400);

/// How long a renewal may take before it is tried again.
pub const RENEWAL_TIME: Duration = Duration::from_millis(800);

/// What is asked of JetStream during an election is never answered. A query that is safe to repeat waits this long.
pub const QUERY_TIMEOUT: Duration = Duration::from_secs(1);

/// Nodes report their load, and each end of a link sends something, at least this often.
pub const KEEP_ALIVE: Duration = Duration::from_millis(500);

/// A node that has not reported for this long is asked for nothing.
pub const NODE_SILENCE: Duration = Duration::from_millis(1500);

/// After this long without a message from its room, a relay looks for the room afresh, and sends heartbeats in its place.
/// With a second between a paused room's heartbeats, that is within the 3.5 s that a page waits.
pub const ROOM_SILENCE: Duration = Duration::from_millis(1750);

/// After this long without a message from a relay, its players leave the room and let go of what they hold.
pub const RELAY_SILENCE: Duration = Duration::from_secs(4);

/// How long either side of a call waits for a sign of the other.
pub const CALL_SILENCE: Duration = Duration::from_secs(3);

/// How long a request waits for its room to find a new node.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(6);

/// How long sockets are kept open for a room that cannot be reached.
pub const RELAY_TIMEOUT: Duration = Duration::from_secs(15);

const _: () = {
    assert!(LEASE_VALIDITY.as_millis() < LEASE_LIFETIME.as_millis(), "a node stops before another may start");
    let two_tries = 2 * (RENEWAL_PAUSE.as_millis() + RENEWAL_TIME.as_millis());
    assert!(two_tries < LEASE_VALIDITY.as_millis(), "one lost renewal costs nothing");
    assert!(
        NODE_SILENCE.as_millis() < ROOM_SILENCE.as_millis(),
        "a relay does not go back to the node that fell silent"
    );
    assert!(LEASE_LIFETIME.as_millis() < REQUEST_TIMEOUT.as_millis(), "a request outlasts a dead node's lease");
};
