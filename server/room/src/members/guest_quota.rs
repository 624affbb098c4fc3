//! How much all guests together may add to a room. The world limits each person, but anyone can be a new person.
//!
//! Guests share a weight, and the guests at one address may use about half of what the others have left of it.
//!
//! `main` must stay usable with no host. There guests share an area in the same way, and only those who are present
//! count. What departed guests left is removed when the total passes the limit. No other room ever removes anything.
//!
//! Two things that a guest adds take the scene's own bodies from everyone else: water, and ties, which are joints on
//! loose bodies that are not the guest's. In `main` guests share a limit on each, and both go soon after their guest.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::World;

use super::Members;
use crate::meta::RoomMeta;

/// The fraction of `main` that all guests' bodies may cover.
const SHARED_AREA: f64 = 0.5;
/// The fraction that their water may cover. It is under the world's own limit, so that the last to come gets a share.
const SHARED_WATER: f64 = 0.25;
/// The ties that they may have in it.
const SHARED_TIES: usize = 100;

/// Up to this many, a guest who owns nothing stays listed as a builder, since an undo or a rewind may bring it back.
const IDLE_BUILDERS: usize = 256;

/// What a guest is about to add to.
pub struct GuestQuota<'a> {
    pub max_weight: usize,
    pub is_main: bool,
    pub world: &'a World,
    pub members: &'a Members,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Resource {
    Weight,
    /// Square metres of bodies.
    Area,
    Ties,
    /// Square metres of water.
    Water,
}

/// Those for which a departed guest's things are removed when someone needs the space.
const RECLAIMED: [Resource; 2] = [Resource::Weight, Resource::Area];

impl GuestQuota<'_> {
    /// Checks that a guest may add this much. `address` is `None` for the server's own machine.
    pub fn check(
        &self,
        player: PlayerId,
        address: Option<IpAddr>,
        growth: &[(Resource, f64)],
        meta: &mut RoomMeta,
    ) -> Result<(), Refused> {
        let pseudonym = meta.player_at(address);
        if meta.builders.len() >= IDLE_BUILDERS && !meta.builders.contains_key(&player) {
            let owns_any =
                |builder| self.world.weight_added_by(builder) > 0 || self.world.area_poured_by(builder) > 0.0;
            meta.builders.retain(|&builder, _| owns_any(builder));
        }
        meta.builders.insert(player, pseudonym);

        for &(resource, added) in growth.iter().filter(|(resource, _)| self.is_main || *resource == Resource::Weight) {
            let counts = |builder| !(RECLAIMED.contains(&resource) && self.is_removable(builder, player));
            let (mut total, mut at_address) = (added, 0.0);
            for (&builder, at) in meta.builders.iter().filter(|(builder, _)| counts(**builder)) {
                let used = self.used_by(builder, resource);
                total += used;
                at_address += if address.is_some() && *at == pseudonym { used } else { 0.0 };
            }
            let cause = match resource {
                _ if total + at_address <= self.limit(resource) => continue,
                Resource::Ties => format!(
                    "guests may have {SHARED_TIES} joints here on bodies that are not their own, and those at one address \
                     half of what the others leave; cut some"
                ),
                Resource::Water => {
                    "guests' water may cover a quarter of this room, and that from one address half of what \
                                    the others leave; soak some up"
                        .into()
                }
                _ if total <= self.limit(resource) => {
                    "guests at your address have added their share of this room; remove something".into()
                }
                Resource::Weight => format!("guests may add {} bodies to a room between them", self.max_weight),
                Resource::Area => "guests' bodies may cover half of this room between them".into(),
            };
            return Err(ErrorCode::Quota.because(cause));
        }
        Ok(())
    }

    /// After `player` has added something: a departed guest whose things must go, if the total is now past the limit.
    /// It is the earliest guest of the address that has added most.
    pub fn next_to_remove(&self, player: PlayerId, meta: &RoomMeta) -> Option<PlayerId> {
        let builders = || meta.builders.iter().map(|(&builder, &at)| (builder, at));
        let total = |resource| builders().map(|(builder, _)| self.used_by(builder, resource)).sum::<f64>();
        let resource =
            RECLAIMED.into_iter().find(|&resource| self.is_main && total(resource) > self.limit(resource))?;
        let mut by_address = HashMap::<_, f64>::new();
        builders().for_each(|(builder, at)| *by_address.entry(at).or_default() += self.used_by(builder, resource));
        builders()
            .filter(|&(builder, _)| self.is_removable(builder, player) && self.used_by(builder, resource) > 0.0)
            // The bits of a positive number are in the same order as the number.
            .max_by_key(|(builder, at)| (by_address[at].to_bits(), Reverse(*builder)))
            .map(|(builder, _)| builder)
    }

    fn is_removable(&self, builder: PlayerId, sender: PlayerId) -> bool {
        self.is_main && builder != sender && !self.members.is_connected(builder)
    }

    fn used_by(&self, builder: PlayerId, resource: Resource) -> f64 {
        match resource {
            Resource::Weight => self.world.weight_added_by(builder) as f64,
            Resource::Area => self.world.area_added_by(builder).into(),
            Resource::Ties => self.world.ties_of(builder) as f64,
            Resource::Water => self.world.area_poured_by(builder).into(),
        }
    }

    fn limit(&self, resource: Resource) -> f64 {
        let room_area = self.world.size().map(f64::from).iter().product::<f64>();
        match resource {
            Resource::Weight => self.max_weight as f64,
            Resource::Area => SHARED_AREA * room_area,
            Resource::Ties => SHARED_TIES as f64,
            Resource::Water => SHARED_WATER * room_area,
        }
    }
}
