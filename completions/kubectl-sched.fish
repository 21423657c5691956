# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_kubectl_sched_global_optspecs
    string join \n v/verbose log-format= h/help V/version
end

function __fish_kubectl_sched_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_kubectl_sched_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_kubectl_sched_using_subcommand
    set -l cmd (__fish_kubectl_sched_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -s h -l help -d 'Print help'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -s V -l version -d 'Print version'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "deschedule" -d 'Release the replicas that a Karmada member cluster cannot place'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "gate" -d 'Release the gated pods that fit their application-aware quotas'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "assign-seed" -d 'Give each new Gardener shoot a seed'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "spread" -d 'Evict pods of one workload that share a node, so that their replacements land apart'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "rebalance" -d 'Run a policy of kubernetes-sigs/descheduler once, and evict only where that helps'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "place" -d 'Say where kube-scheduler would put each pending pod, or rehearse a drain or an outage'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "capacity" -d 'Show how much room the nodes have left, or count how many more replicas fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "scores" -d 'Score NETCON\'s workers by load, and place new problem environments on them'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "problems" -d 'Keep each NETCON problem\'s pool of spare environments at its size'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "workers" -d 'Set each NETCON worker\'s readiness from its Lease'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "metrics" -d 'Print the gauges of NETCON\'s problems, environments and workers, as Prometheus text'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "explain" -d 'Say why an object is in its state, and what would change that'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "check" -d 'Say which passes this cluster serves, and which permissions you lack for each'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "manifests" -d 'Print a CronJob for a pass, with its ServiceAccount and exactly the RBAC that it needs'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "completion" -d 'Print the completion script for `kubectl-sched`'
complete -c kubectl-sched -n "__fish_kubectl_sched_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l unschedulable-threshold -d 'How long a pod must have been unschedulable' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimator-timeout -d 'How long a member may take to begin answering each request; 0 for no limit' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l member-file -d 'Read this member from a file or folder (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l member-context -d 'Read this member through a kubeconfig context (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimator -d 'Ask this member\'s karmada-scheduler-estimator, which needs no credentials for the member (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimator-ca-file -d 'Use TLS with the estimators, and trust the authorities in this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimator-cert-file -d 'Show the estimators this client certificate' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimator-key-file -d 'The key of that certificate' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l fit -d 'Cut only where karmada-scheduler would give some of the replicas to another member' -r -f -a "true\t''
false\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l cooldown -d 'Let a binding rest this long after a cut; remembered in events, which last an hour by default' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l allow-reselect -d 'Cut even if karmada-scheduler may then choose other members, and delete ready pods all at once'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimators -d 'Ask every other member\'s estimator, at karmada-scheduler-estimator-NAME.karmada-system.svc:10352'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l estimator-insecure-skip-verify -d 'Use TLS with the estimators, and trust any certificate'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand deschedule" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l gate-name -d 'The scheduling gate to lift' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l vmi-calculator -d 'How to charge virtual machines [default: as the AAQ object says, else VmiPodUsage]' -r -f -a "VmiPodUsage\t''
VirtualResources\t''
DedicatedVirtualResources\t''
GuestEffectiveResources\t''
IgnoreVmiCalculator\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l controller-namespace -d 'The namespace in which AAQ\'s controller holds its Lease [default: any]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l strict-fifo -d 'Let no pod overtake an earlier one that waits for the same quota'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l reserve -d 'Set quota aside for the first pod that waits for each resource; later pods go only where they cannot delay it'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l whole-jobs -d 'Release the pods that a Job runs at once together or not at all'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l ignore-controller -d 'Release pods even while AAQ\'s controller runs; the two together may overspend a quota'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand gate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l strategy -d 'How near a seed must be [default: as --scheduler-config says, else SameRegion]' -r -f -a "SameRegion\t''
MinimalDistance\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l garden-namespace -d 'Where the region ConfigMaps are' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l scheduler-name -d 'Decide on the shoots that name this scheduler' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l scheduler-config -d 'Take the strategy from this SchedulerConfiguration of Gardener\'s' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand assign-seed" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l min-ready-seconds -d 'Count a pod as available only after it has been ready this long [default: the workload\'s]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l topology-key -d 'Spread over the values of this node label instead of over nodes' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l max-per-domain -d 'How many pods of a group one domain may hold' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l fit -d 'Evict only where kube-scheduler would put the replacement somewhere better' -r -f -a "true\t''
false\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l exclude-namespace -d 'Leave this namespace alone (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l operator -d 'Act only while this OpenShift operator is Managed, and report to its conditions' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l controller-name -d 'The operator\'s condition is this name followed by Degraded' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l allow -d 'Where landings are checked, evict in spite of this reason to wait (repeatable)' -r -f -a "RollingOut\t''
QueueAhead\t''
NotModelled\t''
NoRoom\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l max-unavailable -d 'Evict no pod of a workload that has this many unavailable, unless a disruption budget covers it [default: 25% for rebalance, none for spread]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l cooldown -d 'Let a workload or group rest this long after an eviction; remembered in events, which last an hour by default' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l scheduler-config -d 'With --fit, take the profiles from this KubeSchedulerConfiguration [default: the default profile]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l by-owner -d 'Group pods by their controller; DaemonSets, Jobs and bare pods are left alone'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l ignore-room -d 'Evict even if no other node has room; overrides --fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l even -d 'Level each group over the domains instead of capping it, for more replicas than domains; implies --fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l include-protected -d 'Also evict pods that an annotation, their priority, their restart policy or their local data protects'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand spread" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l policy -d 'A DeschedulerPolicy, or a ConfigMap that holds one [default: the built-in policy]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l policy-configmap -d 'Read the policy from this ConfigMap, such as a running descheduler\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l allow -d 'Where landings are checked, evict in spite of this reason to wait (repeatable)' -r -f -a "RollingOut\t''
QueueAhead\t''
NotModelled\t''
NoRoom\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l max-unavailable -d 'Evict no pod of a workload that has this many unavailable, unless a disruption budget covers it [default: 25% for rebalance, none for spread]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l cooldown -d 'Let a workload or group rest this long after an eviction; remembered in events, which last an hour by default' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l scheduler-config -d 'Take the profiles from this KubeSchedulerConfiguration [default: the default profile]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l unguarded -d 'Evict exactly what the descheduler would, without checking where the replacements land'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l print-policy -d 'Print the built-in policy, and do nothing else'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand rebalance" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l drain -d 'Rehearse draining this node, in all namespaces unless -n is given (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l drain-selector -d 'Rehearse draining the nodes with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l lose-each -d 'Rehearse losing all nodes with one value of this label, for each value' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l scheduler-config -d 'Take the profiles from this KubeSchedulerConfiguration [default: the default profile]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l per-node -d 'Also show each node\'s objections, or its score from every plugin'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -l exit-code -d 'Exit with status 3 when any subject waits'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand place" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l requests -d 'Count pods that request this much' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l limit -d 'Stop counting at N replicas' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l by -d 'Sum the nodes by this label, and show the largest pod that fits in each group' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l scheduler-config -d 'Take the profiles from this KubeSchedulerConfiguration [default: the default profile]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s l -l selector -d 'List only the nodes with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand capacity" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l cpu-weight -d 'How much CPU use counts in the score' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l memory-weight -d 'How much memory use counts in the score' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l memory-threshold -d 'Reject workers that use more memory than this' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l temperature -d 'How far the draw strays from the best score; at 0 the best always wins' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l random-seed -d 'Another seed gives other draws; it has no part in passwords' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l nodes -d 'Score the cluster\'s Nodes instead, and change nothing'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand scores" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l max-deletes -d 'Delete at most N environments in the whole pass' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand problems" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l lease-namespace -d 'Where the workers\' Leases are; -n has no effect' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand workers" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand metrics" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l dry-run -d 'Only show what would change; `server` also has the server try each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s f -l filename -d 'Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s l -l selector -d 'Decide only on subjects with these labels' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l max-changes -d 'Act on at most N subjects; the others wait' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l now -d 'Judge the rules at this time instead of the clock\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l with -d 'What if: merge these objects over the real ones; implies a dry run (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l without -d 'What if: leave this object out; implies a dry run (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l save-snapshot -d 'Also save what was read, without secrets, for -f to replay' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l approved -d 'Make only changes that this saved plan has too' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l timeout -d 'Start no write after this long; report, and exit with status 1' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l lease -d 'Hold this Lease during the pass; if another holder has it, do nothing' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l concurrency -d 'Send at most N independent writes at once' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l metrics-file -d 'Write the pass\'s Prometheus metrics to this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l pushgateway -d 'Push the pass\'s Prometheus metrics to this Pushgateway' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l scheduler-config -d 'kube-scheduler\'s KubeSchedulerConfiguration, or Gardener\'s SchedulerConfiguration (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l unschedulable-threshold -d 'How long a pod must have been unschedulable' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimator-timeout -d 'How long a member may take to begin answering each request; 0 for no limit' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l member-file -d 'Read this member from a file or folder (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l member-context -d 'Read this member through a kubeconfig context (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimator -d 'Ask this member\'s karmada-scheduler-estimator, which needs no credentials for the member (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimator-ca-file -d 'Use TLS with the estimators, and trust the authorities in this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimator-cert-file -d 'Show the estimators this client certificate' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimator-key-file -d 'The key of that certificate' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l gate-name -d 'The scheduling gate to lift' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l vmi-calculator -d 'How to charge virtual machines [default: as the AAQ object says, else VmiPodUsage]' -r -f -a "VmiPodUsage\t''
VirtualResources\t''
DedicatedVirtualResources\t''
GuestEffectiveResources\t''
IgnoreVmiCalculator\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l controller-namespace -d 'The namespace in which AAQ\'s controller holds its Lease [default: any]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l strategy -d 'How near a seed must be [default: as --scheduler-config says, else SameRegion]' -r -f -a "SameRegion\t''
MinimalDistance\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l garden-namespace -d 'Where the region ConfigMaps are' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l scheduler-name -d 'Decide on the shoots that name this scheduler' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l min-ready-seconds -d 'Count a pod as available only after it has been ready this long [default: the workload\'s]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l topology-key -d 'Spread over the values of this node label instead of over nodes' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l max-per-domain -d 'How many pods of a group one domain may hold' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l exclude-namespace -d 'Leave this namespace alone (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l operator -d 'Act only while this OpenShift operator is Managed, and report to its conditions' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l controller-name -d 'The operator\'s condition is this name followed by Degraded' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l policy -d 'A DeschedulerPolicy, or a ConfigMap that holds one [default: the built-in policy]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l policy-configmap -d 'Read the policy from this ConfigMap, such as a running descheduler\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l allow -d 'Where landings are checked, evict in spite of this reason to wait (repeatable)' -r -f -a "RollingOut\t''
QueueAhead\t''
NotModelled\t''
NoRoom\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l max-unavailable -d 'Evict no pod of a workload that has this many unavailable, unless a disruption budget covers it [default: 25% for rebalance, none for spread]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l cpu-weight -d 'How much CPU use counts in the score' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l memory-weight -d 'How much memory use counts in the score' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l memory-threshold -d 'Reject workers that use more memory than this' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l temperature -d 'How far the draw strays from the best score; at 0 the best always wins' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l random-seed -d 'Another seed gives other draws; it has no part in passwords' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l max-deletes -d 'Delete at most N environments in the whole pass' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l lease-namespace -d 'Where the workers\' Leases are; -n has no effect' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l fit -d 'As for spread and deschedule' -r -f -a "true\t''
false\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l cooldown -d 'As for spread, rebalance and deschedule' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l exit-code -d 'Exit with status 3 when the plan holds any action'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l confirm -d 'Show the diff and ask; then make only the changes shown'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l allow-reselect -d 'Cut even if karmada-scheduler may then choose other members, and delete ready pods all at once'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimators -d 'Ask every other member\'s estimator, at karmada-scheduler-estimator-NAME.karmada-system.svc:10352'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l estimator-insecure-skip-verify -d 'Use TLS with the estimators, and trust any certificate'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l strict-fifo -d 'Let no pod overtake an earlier one that waits for the same quota'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l reserve -d 'Set quota aside for the first pod that waits for each resource; later pods go only where they cannot delay it'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l whole-jobs -d 'Release the pods that a Job runs at once together or not at all'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l ignore-controller -d 'Release pods even while AAQ\'s controller runs; the two together may overspend a quota'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l by-owner -d 'Group pods by their controller; DaemonSets, Jobs and bare pods are left alone'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l ignore-room -d 'Evict even if no other node has room; overrides --fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l even -d 'Level each group over the domains instead of capping it, for more replicas than domains; implies --fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l include-protected -d 'Also evict pods that an annotation, their priority, their restart policy or their local data protects'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l unguarded -d 'Evict exactly what the descheduler would, without checking where the replacements land'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l per-node -d 'Also show each node\'s objections, or its score from every plugin'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -l nodes -d 'Score the cluster\'s Nodes instead, and change nothing'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand explain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -s n -l namespace -d 'Decide in this namespace [default: the context\'s; with -f, all]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -s l -l selector -d 'Check `spread` as it runs with this selector, rather than by owner' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l lease -d 'Also check that this Lease can be held' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -s o -l output -d 'How to print the result' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l kubeconfig -d 'Use this kubeconfig instead of KUBECONFIG or ~/.kube/config' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l context -d 'Use this kubeconfig context' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l as -d 'Act as this user or service account' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l as-group -d 'Act as a member of this group (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l request-timeout -d 'Give up on a single request after this long; 0 never does' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l chunk-size -d 'Read lists in pages of N objects; 0 reads them whole [default: by kind and size]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l scheduler-config -d 'kube-scheduler\'s KubeSchedulerConfiguration, or Gardener\'s SchedulerConfiguration (repeatable)' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l unschedulable-threshold -d 'How long a pod must have been unschedulable' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimator-timeout -d 'How long a member may take to begin answering each request; 0 for no limit' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l member-file -d 'Read this member from a file or folder (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l member-context -d 'Read this member through a kubeconfig context (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimator -d 'Ask this member\'s karmada-scheduler-estimator, which needs no credentials for the member (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimator-ca-file -d 'Use TLS with the estimators, and trust the authorities in this file' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimator-cert-file -d 'Show the estimators this client certificate' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimator-key-file -d 'The key of that certificate' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l gate-name -d 'The scheduling gate to lift' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l vmi-calculator -d 'How to charge virtual machines [default: as the AAQ object says, else VmiPodUsage]' -r -f -a "VmiPodUsage\t''
VirtualResources\t''
DedicatedVirtualResources\t''
GuestEffectiveResources\t''
IgnoreVmiCalculator\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l controller-namespace -d 'The namespace in which AAQ\'s controller holds its Lease [default: any]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l strategy -d 'How near a seed must be [default: as --scheduler-config says, else SameRegion]' -r -f -a "SameRegion\t''
MinimalDistance\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l garden-namespace -d 'Where the region ConfigMaps are' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l scheduler-name -d 'Decide on the shoots that name this scheduler' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l min-ready-seconds -d 'Count a pod as available only after it has been ready this long [default: the workload\'s]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l topology-key -d 'Spread over the values of this node label instead of over nodes' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l max-per-domain -d 'How many pods of a group one domain may hold' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l exclude-namespace -d 'Leave this namespace alone (repeatable)' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l operator -d 'Act only while this OpenShift operator is Managed, and report to its conditions' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l controller-name -d 'The operator\'s condition is this name followed by Degraded' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l policy -d 'A DeschedulerPolicy, or a ConfigMap that holds one [default: the built-in policy]' -r -F
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l policy-configmap -d 'Read the policy from this ConfigMap, such as a running descheduler\'s' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l allow -d 'Where landings are checked, evict in spite of this reason to wait (repeatable)' -r -f -a "RollingOut\t''
QueueAhead\t''
NotModelled\t''
NoRoom\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l max-unavailable -d 'Evict no pod of a workload that has this many unavailable, unless a disruption budget covers it [default: 25% for rebalance, none for spread]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l cpu-weight -d 'How much CPU use counts in the score' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l memory-weight -d 'How much memory use counts in the score' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l memory-threshold -d 'Reject workers that use more memory than this' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l temperature -d 'How far the draw strays from the best score; at 0 the best always wins' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l random-seed -d 'Another seed gives other draws; it has no part in passwords' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l max-deletes -d 'Delete at most N environments in the whole pass' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l lease-namespace -d 'Where the workers\' Leases are; -n has no effect' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l fit -d 'As for spread and deschedule' -r -f -a "true\t''
false\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l cooldown -d 'As for spread, rebalance and deschedule' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -s A -l all-namespaces -d 'Decide in all namespaces'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l disable-compression -d 'Do not ask the server to compress its replies'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l allow-reselect -d 'Cut even if karmada-scheduler may then choose other members, and delete ready pods all at once'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimators -d 'Ask every other member\'s estimator, at karmada-scheduler-estimator-NAME.karmada-system.svc:10352'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l estimator-insecure-skip-verify -d 'Use TLS with the estimators, and trust any certificate'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l strict-fifo -d 'Let no pod overtake an earlier one that waits for the same quota'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l reserve -d 'Set quota aside for the first pod that waits for each resource; later pods go only where they cannot delay it'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l whole-jobs -d 'Release the pods that a Job runs at once together or not at all'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l ignore-controller -d 'Release pods even while AAQ\'s controller runs; the two together may overspend a quota'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l by-owner -d 'Group pods by their controller; DaemonSets, Jobs and bare pods are left alone'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l ignore-room -d 'Evict even if no other node has room; overrides --fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l even -d 'Level each group over the domains instead of capping it, for more replicas than domains; implies --fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l include-protected -d 'Also evict pods that an annotation, their priority, their restart policy or their local data protects'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l unguarded -d 'Evict exactly what the descheduler would, without checking where the replacements land'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l per-node -d 'Also show each node\'s objections, or its score from every plugin'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -l nodes -d 'Score the cluster\'s Nodes instead, and change nothing'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l name -d 'The name of the CronJob, its ServiceAccount and its Lease [default: kubectl-sched-PASS]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -s n -l namespace -d 'The namespace that the CronJob runs in' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l schedule -d 'When to run [default: every minute; deschedule every 2, spread and rebalance every 10, place and capacity hourly]' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l image -d 'The image that you built from the Containerfile' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l scope -d 'Decide in all namespaces, or only in the CronJob\'s own' -r -f -a "cluster\t''
namespace\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l kubeconfig-secret -d 'Run against another API server, by the key `kubeconfig` of this Secret; grants nothing here' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l kubernetes-version -d 'With --standalone, the version of the cluster, which decides that of the policies' -r
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l rbac-only -d 'Print only the ServiceAccount and its RBAC, for that other server or for a person'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l member-rbac -d 'Print only the RBAC that each Karmada member needs, for deschedule to read it through the cluster proxy'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -l standalone -d 'Print only what gate needs on a cluster without AAQ: CRDs, admission policies and a viewer role'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand manifests" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand completion" -l log-format -d 'How to write warnings, errors and logs to stderr' -r -f -a "text\t''
json\t''"
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand completion" -s v -l verbose -d 'Log every request and the time that each step takes'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand completion" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "deschedule" -d 'Release the replicas that a Karmada member cluster cannot place'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "gate" -d 'Release the gated pods that fit their application-aware quotas'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "assign-seed" -d 'Give each new Gardener shoot a seed'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "spread" -d 'Evict pods of one workload that share a node, so that their replacements land apart'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "rebalance" -d 'Run a policy of kubernetes-sigs/descheduler once, and evict only where that helps'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "place" -d 'Say where kube-scheduler would put each pending pod, or rehearse a drain or an outage'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "capacity" -d 'Show how much room the nodes have left, or count how many more replicas fit'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "scores" -d 'Score NETCON\'s workers by load, and place new problem environments on them'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "problems" -d 'Keep each NETCON problem\'s pool of spare environments at its size'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "workers" -d 'Set each NETCON worker\'s readiness from its Lease'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "metrics" -d 'Print the gauges of NETCON\'s problems, environments and workers, as Prometheus text'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "explain" -d 'Say why an object is in its state, and what would change that'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "check" -d 'Say which passes this cluster serves, and which permissions you lack for each'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "manifests" -d 'Print a CronJob for a pass, with its ServiceAccount and exactly the RBAC that it needs'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "completion" -d 'Print the completion script for `kubectl-sched`'
complete -c kubectl-sched -n "__fish_kubectl_sched_using_subcommand help; and not __fish_seen_subcommand_from deschedule gate assign-seed spread rebalance place capacity scores problems workers metrics explain check manifests completion help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
