version: 1
name: a group is created, changed, listed and deleted
vars:
  demo: $subscription/resourceGroups/demo
steps:
  - head: $demo
    expect: {status: 404}
  - put: $demo
    body: {location: West US 2, tags: {team: blue}}
    expect:
      status: 201
      body: {id: $demo, name: demo, location: westus2, tags: {team: blue}, properties: {provisioningState: Succeeded}}
  - head: $demo
    expect: {status: 204}
  - patch: $demo
    body: {tags: {owner: me}}
    expect: {status: 200, body: {location: westus2, tags: {owner: me, team: null}}}
  - put: $demo
    body: {location: eastus}
    expect: {status: 409, code: InvalidResourceGroupLocation, rule: location-change}
  - get: $subscription/resourceGroups
    expect: {body: {value: [{name: demo}]}}
  - delete: $demo
    expect: {status: 202, headers: {location: /operationresults/, azure-asyncoperation: null}}
  - get: $demo
    expect: {status: 404, code: ResourceGroupNotFound}
  - delete: $demo
    expect: {status: 404, code: ResourceGroupNotFound}
---
version: 1
name: deleting a group takes everything in it, and the node groups of its clusters
steps:
  - {put: $identity, from: identity}
  - {put: $credential, from: credential}
  - {put: $cluster, from: cluster}
  - {put: $pool, from: pool}
  - {put: $subscription/resourceGroups/rg2, from: group}
  - {put: $subscription/resourceGroups/rg2/providers/Microsoft.ManagedIdentity/userAssignedIdentities/kept, from: identity}
  - delete: $group
  - get: $subscription/resourceGroups
    expect: {body: {value: [{name: rg2}]}}
  - get: $subscription/resources
    expect: {body: {value: [{name: kept}]}}
  - {put: $group, from: group}
  - get: $group/resources
    expect: {count: {value: 0}}
  - get: $pool
    expect: {status: 404}
---
version: 1
name: any GUID is a subscription, with groups of its own
vars:
  other: /subscriptions/0b5e55ed-0000-4000-8000-000000000000
steps:
  - get: $other
    expect: {body: {subscriptionId: 0b5e55ed-0000-4000-8000-000000000000, tenantId: $tenant, state: Enabled}}
  - get: $group
  - get: $other/resourceGroups/rg
    expect: {status: 404, rule: resource-group-not-found}
  - put: $other/resourceGroups/rg
    body: {location: eastus}
    expect: {status: 201}
  - get: /subscriptions
    expect: {count: {value: 2}, contains: {value: {id: $other}}}
  - get: /tenants
    expect: {body: {value: [{tenantId: $tenant}]}}
  - get: $other/locations
    expect: {contains: {value: {name: westeurope, displayName: West Europe}}}
  - get: $other/locations?includeExtendedLocations=true
    expect: {contains: {value: {type: EdgeZone, metadata: {homeLocation: westus}}}}
