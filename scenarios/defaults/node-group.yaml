version: 1
name: the node group holds a cluster's network, and a scale set for each pool
vars:
  nodes: $subscription/resourceGroups/MC_rg_aks_westus2
  scaleSets: $nodes/providers/Microsoft.Compute/virtualMachineScaleSets
steps:
  - {put: $cluster, from: cluster, body: {tags: {team: blue}, properties: {networkProfile: {networkPlugin: kubenet}}}}
  - {get: $nodes, expect: {body: {tags: {team: blue, aks-managed-cluster-name: aks}}}}
  - {get: $nodes/resources, expect: {count: {value: 7}, contains: {value: {type: Microsoft.Network/routeTables}}}}
  - get: $nodes/providers/Microsoft.Network/virtualNetworks
    expect: {body: {value: [{properties: {subnets: [{name: aks-subnet}]}}]}}
  - {put: $pool, from: pool}
  - {update: $pool, body: {properties: {count: 4}}}
  - get: $scaleSets
    expect: {contains: {value: {sku: {capacity: 4}, tags: {aks-managed-poolName: user, team: blue}}}}
  - delete: $pool
  - {get: $scaleSets, expect: {count: {value: 1}}}
---
version: 1
name: outbound addresses follow the profile, and those that stay keep their ids
vars:
  addresses: $subscription/resourceGroups/MC_rg_aks_westus2/providers/Microsoft.Network/publicIPAddresses
steps:
  - {put: $cluster, from: cluster}
  - {get: $addresses, capture: {first: "value.0.id"}, expect: {present: "value.0.properties.ipAddress"}}
  - {update: $cluster, body: {properties: {networkProfile: {loadBalancerProfile: {managedOutboundIPs: {count: 2}}}}}}
  - get: $cluster
    expect: {body: {properties: {networkProfile: {loadBalancerProfile: {effectiveOutboundIPs: [{id: $first}, {}]}}}}}
  - update: $cluster
    body: {properties: {networkProfile: {outboundType: managedNATGateway, loadBalancerProfile: null}}}
  - get: $cluster
    expect:
      absent: properties.networkProfile.loadBalancerProfile.effectiveOutboundIPs
      count: {properties.networkProfile.natGatewayProfile.effectiveOutboundIPs: 1}
  - {get: $first, expect: {status: 404}}
  - {get: $addresses, expect: {count: {value: 1}}}
---
version: 1
name: a cluster in the user's subnet gets no network of its own
steps:
  - {put: $network, from: network}
  - {put: $subnet, from: subnet}
  - put: $cluster
    from: cluster
    body: {properties: {agentPoolProfiles: [{name: system, mode: System, count: 1, vnetSubnetID: $subnet}]}}
  - get: $subscription/resourceGroups/MC_rg_aks_westus2/providers/Microsoft.Network/virtualNetworks
    expect: {count: {value: 0}}
---
version: 1
name: an update puts back what was deleted from the node group
vars:
  balancer: $subscription/resourceGroups/MC_rg_aks_westus2/providers/Microsoft.Network/loadBalancers/kubernetes
steps:
  - {put: $cluster, from: cluster}
  - delete: $balancer
  - {get: $balancer, expect: {status: 404}}
  - {put: $cluster, from: cluster}
  - get: $balancer
---
version: 1
name: new tags replace the old on all that the node group holds, and a pool's own tags win
vars:
  nodes: $subscription/resourceGroups/MC_rg_aks_westus2
steps:
  - {put: $cluster, from: cluster, body: {tags: {team: blue, old: "yes"}}}
  - {put: $pool, from: pool, body: {properties: {tags: {team: own}}}}
  - {update: $cluster, body: {tags: {team: red, old: null}}}
  - {get: $nodes, expect: {body: {tags: {team: red, old: null, aks-managed-cluster-name: aks}}}}
  - get: $nodes/providers/Microsoft.Network/publicIPAddresses
    expect: {body: {value: [{tags: {team: red, old: null, aks-managed-type: aks-slb-managed-outbound-ip}}]}}
  - get: $nodes/providers/Microsoft.Compute/virtualMachineScaleSets
    expect:
      body: {value: [{tags: {team: red, old: null}}, {tags: {team: own, old: null, aks-managed-poolName: user}}]}
  - get: $nodes/providers/Microsoft.ManagedIdentity/userAssignedIdentities
    expect: {body: {value: [{tags: {team: null}}]}}
