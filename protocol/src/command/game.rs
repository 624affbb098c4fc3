//! What the commands about teams and matches ask for.

use crate::word::word_enum;

word_enum! {
    /// What to do with the match.
    MatchOrder {
        /// Starts a new one at once. For the host.
        Start,
        /// Abandons it. None starts by itself until the host starts one, or all players have gone. For the host.
        Stop,
        /// Starts a new one after a countdown, if the last is over. For anyone who may play.
        Rematch,
    }
}
