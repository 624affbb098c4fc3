//! Ballroom's commands, scene schema, snapshot codec and client.
