//! The figures behind `/metrics`. None is labelled by room: room ids can be secrets, and there may be very many.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

/// Bucket bounds in seconds, with one at a tick's whole allowance.
const TICK_BUCKETS: [f64; 9] = [0.0001, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.033, 0.1];

pub struct Metrics {
    pub tick_seconds: Histogram,
    pub tick_overruns: Counter,
    pub ticks_dropped: Counter,
    pub rooms: Gauge,
    pub bodies: Gauge,
    pub room_panics: Counter,
    pub clients: Gauge,
    pub slowed_clients: Gauge,
    pub sent_bytes: Counter,
    pub resyncs: Counter,
    pub store_failures: Counter,
    pub links: Gauge,
    pub link_bytes: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
    registry: Registry,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("ballroom");
        let all = &mut registry;
        Self {
            tick_seconds: add(all, "tick_seconds", "Time that a tick of a room took", Histogram::new(TICK_BUCKETS)),
            tick_overruns: add(all, "tick_overruns", "Ticks that took longer than 1/60 s", Counter::default()),
            ticks_dropped: add(all, "ticks_dropped", "Ticks that rooms were too late to run", Counter::default()),
            rooms: add(all, "rooms", "Rooms in memory", Gauge::default()),
            bodies: add(all, "bodies", "Bodies in those rooms", Gauge::default()),
            room_panics: add(all, "room_panics", "Panics in a room", Counter::default()),
            clients: add(all, "clients", "Open WebSockets", Gauge::default()),
            slowed_clients: add(all, "slowed_clients", "Clients on a lower snapshot rate", Gauge::default()),
            sent_bytes: add(all, "sent_bytes", "Bytes written to WebSockets", Counter::default()),
            resyncs: add(all, "resyncs", "Times that a client skipped to a keyframe", Counter::default()),
            store_failures: add(all, "store_failures", "Writes that the store could not make", Counter::default()),
            links: add(all, "links", "Links from this node's rooms to nodes with sockets in them", Gauge::default()),
            link_bytes: add(all, "link_bytes", "Bytes sent over those links", Counter::default()),
            refusals: add(all, "refusals", "Refused requests and commands", Family::default()),
            registry,
        }
    }
}

impl Metrics {
    pub fn count_refusal(&self, code: &str) {
        self.refusals.get_or_create(&[("code", code.to_owned())]).inc();
    }

    /// Every figure, in Prometheus's text format.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::prometheus_text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
