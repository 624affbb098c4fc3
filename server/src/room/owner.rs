//! Whose account a room runs on, which decides how big its world may be.

use std::sync::Arc;

use ballroom_protocol::BodyId;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_world::World;
use tokio::sync::OwnedSemaphorePermit;

use crate::config::Limits;
use crate::source::SceneSource;
use crate::visitors::Visitor;

/// The fewest bodies that a room counts as, so that the quota on bodies also bounds the number of rooms.
const SMALLEST_CLAIM: usize = 500;

pub struct Owner {
    pub visitor: Arc<Visitor>,
    pub limits: ballroom_world::WorldLimits,
    claim: Option<OwnedSemaphorePermit>,
}

impl Owner {
    pub fn new(visitor: Arc<Visitor>, limits: &Limits) -> Self {
        Self { limits: limits.for_world(visitor.address.is_none()), visitor, claim: None }
    }

    /// Builds a world within the owner's limits, just as `simulate` does.
    pub fn build(&mut self, source: &SceneSource, scene: &Scene, first_body: BodyId) -> Result<World, Refused> {
        let world = source.build(scene, first_body, self.limits).map_err(invalid_scene)?;
        self.claim(world.weight())?;
        Ok(world)
    }

    /// Makes the room count as this many bodies against its owner's quota.
    pub fn claim(&mut self, bodies: usize) -> Result<(), Refused> {
        let (wanted, held) = (bodies.max(SMALLEST_CLAIM), self.claim.as_ref().map_or(0, |claim| claim.num_permits()));
        let more = self.visitor.bodies.clone().try_acquire_many_owned(wanted.saturating_sub(held) as u32);
        let more = more.map_err(|_| Refused {
            retry_after: Some(60.0),
            ..ErrorCode::Quota
                .because("too many rooms or bodies from one address are in use; close a room and wait a minute")
        })?;
        match &mut self.claim {
            Some(claim) => {
                claim.merge(more);
                drop(claim.split(held.saturating_sub(wanted)));
            }
            None => self.claim = Some(more),
        }
        Ok(())
    }

    /// The same account, with the claim moved over, for a room that takes this one's place.
    pub fn hand_over(&mut self) -> Self {
        Self { visitor: self.visitor.clone(), limits: self.limits, claim: self.claim.take() }
    }
}

pub fn read_scene(source: &SceneSource) -> Result<Scene, Refused> {
    source.read().map_err(invalid_scene)
}

pub fn invalid_scene(error: anyhow::Error) -> Refused {
    ErrorCode::InvalidScene.because(format_args!("{error:#}"))
}
