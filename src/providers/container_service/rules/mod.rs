//! What AKS refuses of a cluster and of a pool, in the order in which it is checked.

pub mod addons;
pub mod busy;
pub mod capacity;
pub mod gates;
pub mod identity;
pub mod immutable;
pub mod names;
pub mod network;
pub mod pod_identity;
pub mod pools;
pub mod ranges;
pub mod request;
pub mod versions;
pub mod windows;

use crate::resource::Rule;

/// AKS's list of error codes from 2021, the source of every code that is graded `catalog`.
pub const ERROR_CODES: &str =
    "https://github.com/Azure/aks-deployer/blob/a1c22f67e96315b9eeb3937558a90925dc5f7a3e/pkg/apierror/const.go";

// Sources that rules in more than one file cite.
const AKS_CHANGELOG: &str = "https://github.com/Azure/AKS/blob/8d1c890900df47080a5a3a0de0ad06da110af845/CHANGELOG.md";
const CLUSTER_PUT_PAGE: &str = "https://learn.microsoft.com/rest/api/aks/managed-clusters/create-or-update";
const CREATE_NODE_POOLS_PAGE: &str = "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/create-node-pools.md";
const FAQ_PAGE: &str = "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/faq.yml";
const SERVICECIDROVERLAPEXISTINGSUBNETSCIDR_PAGE: &str = "https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/error-codes/servicecidroverlapexistingsubnetscidr-error.md";
const SPOT_NODE_POOL_PAGE: &str = "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/spot-node-pool.md";

pub const CLUSTER: &[&[Rule]] = &[
    busy::CLUSTER,
    request::CLUSTER,
    gates::CLUSTER,
    identity::CLUSTER,
    pod_identity::CLUSTER,
    windows::CLUSTER,
    immutable::CLUSTER,
    versions::CLUSTER,
    names::CLUSTER,
    pools::CLUSTER,
    capacity::CLUSTER,
    network::CLUSTER,
    ranges::CLUSTER,
    addons::CLUSTER,
];

/// These hold through the pool's own PUT and through its cluster's.
pub const POOL: &[&[Rule]] = &[
    busy::POOL,
    request::POOL,
    gates::POOL,
    windows::POOL,
    immutable::POOL,
    versions::POOL,
    names::POOL,
    pools::POOL,
    capacity::POOL,
    ranges::POOL,
];
