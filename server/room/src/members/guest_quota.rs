//! How much all guests together may add to a room. The world limits each person, but anyone can be a new person.
//!
//! Guests share a weight, and the guests at one address may use about half of what the others have left of it.
//!
//! `main` must stay usable with no host. There guests share an area in the same way, and only those who are present
//! count. What departed guests left is removed when the total passes the limit. No other room ever removes anything.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::{Growth, World};

use super::Members;
use crate::meta::RoomMeta;

/// The fraction of `main` that all guests' bodies may cover.
const SHARED_AREA: f64 = 0.5;

/// Up to this many, a guest who owns nothing stays listed as a builder, since an undo or a rewind may bring it back.
const IDLE_BUILDERS: usize = 256;

/// What a guest is about to add to.
pub struct GuestQuota<'a> {
    pub max_weight: usize,
    pub is_main: bool,
    pub world: &'a World,
    pub members: &'a Members,
}

#[derive(Clone, Copy)]
enum Resource {
    Weight,
    Area,
}

impl GuestQuota<'_> {
    /// Checks that a guest may add this much. `address` is `None` for the server's own machine.
    pub fn check(
        &self,
        player: PlayerId,
        address: Option<IpAddr>,
        growth: Growth,
        meta: &mut RoomMeta,
    ) -> Result<(), Refused> {
        let pseudonym = meta.player_at(address);
        if meta.builders.len() >= IDLE_BUILDERS && !meta.builders.contains_key(&player) {
            meta.builders.retain(|&builder, _| self.world.weight_added_by(builder) > 0);
        }
        meta.builders.insert(player, pseudonym);

        for (resource, added) in self.resources().zip([growth.weight as f64, growth.area.into()]) {
            let (mut total, mut at_address) = (added, 0.0);
            for (&builder, at) in meta.builders.iter().filter(|(builder, _)| !self.is_removable(**builder, player)) {
                let used = self.used_by(builder, resource);
                total += used;
                at_address += if address.is_some() && *at == pseudonym { used } else { 0.0 };
            }
            let cause = match resource {
                _ if total + at_address <= self.limit(resource) => continue,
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
        let resource = self.resources().find(|&resource| self.is_main && total(resource) > self.limit(resource))?;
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

    fn resources(&self) -> impl Iterator<Item = Resource> {
        std::iter::once(Resource::Weight).chain(self.is_main.then_some(Resource::Area))
    }

    fn used_by(&self, builder: PlayerId, resource: Resource) -> f64 {
        match resource {
            Resource::Weight => self.world.weight_added_by(builder) as f64,
            Resource::Area => self.world.area_added_by(builder).into(),
        }
    }

    fn limit(&self, resource: Resource) -> f64 {
        match resource {
            Resource::Weight => self.max_weight as f64,
            Resource::Area => SHARED_AREA * self.world.size().map(f64::from).iter().product::<f64>(),
        }
    }
}
