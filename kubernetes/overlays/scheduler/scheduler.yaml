apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection:
  leaderElect: true
  resourceNamespace: plimsoll-system
  resourceName: plimsoll-scheduler
# By default the scheduler looks at a sample of the nodes, which can miss the only cool one.
percentageOfNodesToScore: 100
profiles:
  - schedulerName: plimsoll
extenders:
  - urlPrefix: http://plimsoll.plimsoll-system.svc/scheduler
    filterVerb: filter
    prioritizeVerb: prioritize
    preemptVerb: preempt
    weight: 100
    nodeCacheCapable: true
    # With true, pods are placed without regard to load while Plimsoll is down; with false they wait.
    ignorable: false
