//! The one integration-test binary. It runs `kubectl-sched` as a user would: on files, and against
//! a real etcd and kube-apiserver on loopback. `docs/development.md` says where those come from.

mod bad_objects;
mod budgets;
mod cli;
mod config;
mod connection;
mod cronjobs;
mod damaged_plans;
mod debugging;
mod deschedule;
mod estimators;
mod faults;
mod files;
mod formats;
mod gardener;
mod gate;
mod generated;
mod hosting;
mod install;
mod landings;
mod layering;
mod members;
mod netcon;
mod place;
mod prometheus;
mod protobuf;
mod rebalance;
mod rehearsals;
mod review;
mod snapshots;
mod spread;
mod starvation;
mod stopping;
mod support;
mod terminal;
mod unattended;
