//! The content and rules of one Ballroom room.
