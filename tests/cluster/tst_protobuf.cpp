#include "models/api/watcher.h"
#include "models/cluster/decoders.h"
#include "models/cluster/dradecoder.h"
#include "models/cluster/records.h"
#include "models/cluster/snapshot.h"
#include "models/items/table.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/readers/recordsink.h"
#include "models/schedulers/schedulerlist.h"
#include "models/support/quantity.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/draobjects.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Writes every field of a record.
struct Dump {
    QString text;

    template <typename... Values>
    void operator()(const Values &...values)
    {
        ((put(values), text += ' '), ...);
    }

    void put(const QString &value) { text += '"' + value + '"'; }
    void put(const QByteArray &value) { text += value; }
    template <typename T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T>
    void put(T value)
    {
        text += QString::number(qint64(value));
    }
    void put(Timestamp value) { text += toRfc3339(value); }
    void put(Duration value) { put(value.count()); }
    void put(Quantity value) { put(value.millis()); }
    template <typename T>
    void put(const std::optional<T> &value)
    {
        value ? put(*value) : put(QByteArray("none"));
    }
    template <typename T>
    void put(const std::shared_ptr<const T> &value)
    {
        value ? put(*value) : put(QByteArray("null"));
    }
    template <typename T>
    void put(const QMap<QString, T> &map)
    {
        (*this)(map.keys(), map.values());
    }
    template <typename T>
    void put(const QList<T> &list)
    {
        put(std::vector(list.begin(), list.end()));
    }
    template <typename T>
    void put(const std::vector<T> &list)
    {
        for (const T &item : list)
            (*this)(item);
        text += ';';
    }
    void put(const Identity &one) { (*this)(one.uid, one.namespaceName, one.name, one.created, one.problem); }
    void put(const Owner &one) { (*this)(one.uid, one.framework ? one.framework->name : QString()); }
    void put(const ResourceName &one) { put(one.text()); }
    void put(const ResourceList &list)
    {
        for (const auto &[name, amount] : list)
            (*this)(name, amount);
    }
    void put(const Placement &one) { put(one.key()); }
    void put(const Placement::Requirement &one) { (*this)(one.key, one.operation, one.values); }
    void put(const Repulsion &one) { (*this)(one.topologyKey, one.namespaces, one.requirements); }
    void put(const Taint &one) { (*this)(one.key, one.value, one.effect); }
    void put(const NodeCondition &one) { (*this)(one.type, one.status, one.message, one.since, one.reason); }
    void put(const ContainerTrouble &one)
    {
        (*this)(one.name, one.isSidecar, one.hasMemoryLimit, one.isPreviousRun, one.restarts,
                one.runsAgainSince, one.exitCode, one.reason, one.message, one.output.lastLine, one.started,
                one.finished);
    }
    void put(const PodTrouble &one)
    {
        (*this)(one.reason, one.message, one.disruption, one.disruptionMessage, one.disruptedAt,
                one.deletedAt, one.lastChange, one.runningSince, one.containers);
    }
    void put(const JobVerdict &one)
    {
        (*this)(one.reason, one.isDeadline, one.decidedAt, one.message.lastLine);
    }
    void put(const PodWait &one)
    {
        (*this)(one.reason, one.message, one.since, one.placement, one.gates, one.schedulerName,
                one.nominatedNode, one.provisioningRequest, one.container, one.runsInitContainer,
                one.hasSandbox, one.keepsCrashing, one.restarts, one.lastExitCode);
    }
    void put(const PodQueueing &one) { (*this)(one.queue, one.group, one.groupSize, one.isGated); }
    void put(const PodDevices &one) { (*this)(one.shares, one.podLabels); }
    void put(const ClaimUse &one) { (*this)(one.claim, one.fromTemplate); }
    void put(const CardPart &one) { (*this)(one.card, one.mebibytes); }
    void put(const DeviceWishes &one)
    {
        (*this)(one.claims, one.fraction.isAsked(), one.fraction.mebibytes, one.fraction.cards);
    }
    void put(const PodShares &one)
    {
        (*this)(static_cast<const DeviceWishes &>(one), one.parts, one.extendedClaim, one.servedByClaim);
    }
    void put(const PodSet &one) { put(one.wishes); }
    void put(const PodGang &one) { (*this)(one.name, one.queue); }
    void put(const RegisteredCard &one) { (*this)(one.uuid, one.mebibytes); }
    void put(const Device &one)
    {
        (*this)(one.name, one.node, one.uuid, one.parentUuid, one.isTainted, one.traits->attributes,
                one.traits->memory, one.traits->overlapsOthers, one.traits->allowsSeveralClaims);
    }
    void put(const DeviceRequest &one)
    {
        (*this)(one.name, one.deviceClass, one.selection.key(), one.count, one.toleratesTaints);
    }
    void put(const AllocatedDevice &one)
    {
        (*this)(one.pool, one.name, one.request != nullptr, one.consumedMemory);
    }
    void put(const ClaimRecord &one)
    {
        (*this)(one.uid, one.qualifiedName(), one.problem, one.spec, one.isAllocated, one.devices);
    }
    void put(const ScrapeTarget &one) { (*this)(one.component, one.route, one.port); }
    void put(const ServiceRecord &one)
    {
        (*this)(static_cast<const Identity &>(one), one.owner, one.storeAddress);
    }
    void put(const DeviceSliceRecord &one)
    {
        (*this)(static_cast<const Identity &>(one), one.node, one.pool, one.generation, one.slicesInPool,
                one.devices);
    }
    void put(const NodeRecord &one)
    {
        (*this)(static_cast<const Identity &>(one), one.pool, one.allocatable, one.unhealthy, one.unreadable,
                one.registeredCards, one.ready, one.cordoned, one.labels, one.taints, one.conditions,
                one.addresses);
    }
    void put(const JobRecord &one)
    {
        (*this)(static_cast<const Identity &>(one), one.owner, one.started, one.stateSince, one.restarts,
                one.ownState, one.size->requests, one.size->demand, one.queueLabel, one.podLabelValue,
                one.labels, one.submitter, one.role, one.mayRestart, one.verdict, one.timeLimit);
    }
    void put(const PodRecord &one)
    {
        (*this)(static_cast<const Identity &>(one), one.lineage->owner, one.lineage->submitter,
                one.lineage->jobLabels, one.node, one.phase, one.failed, one.isTerminating, one.started,
                one.ended, one.rare->scrapeTarget, one.waiting, one.rare->queueing, one.devices,
                one.rare->gang, one.rare->enabledSchemes, one.rare->placement, one.rare->labels,
                one.rare->repulsions, one.priority, one.requests, one.trouble);
    }
};

enum class Encoding { Protobuf, Json };

/// Lists and watches every built-in kind in one encoding.
class Reading
{
public:
    Reading(const Context &context, Encoding encoding, int pageSize = 1000)
        : m_client(context, {}, systemNow),
          m_environment{m_client,
                        {.pageSize = pageSize},
                        systemNow,
                        Following::Continuously,
                        encoding == Encoding::Protobuf ? schemasWithSchedulers() : ProtobufSchemas()}
    {
        watch(podsResource(), m_snapshot.pods, std::bind_front(&Decoder::pod, &m_decoder));
        watch(nodesResource(), m_snapshot.nodes, std::bind_front(&Decoder::node, &m_decoder));
        watch(servicesResource(), m_snapshot.services, std::bind_front(&Decoder::service, &m_decoder));
        watch({"resource.k8s.io", "resourceslices", "v1", false}, m_snapshot.dra.slices,
              std::bind_front(&DraDecoder::slice, &m_draDecoder));
        watch({"resource.k8s.io", "resourceclaims", "v1"}, m_snapshot.dra.claims,
              std::bind_front(&DraDecoder::claim, &m_draDecoder));
        watch({"resource.k8s.io", "resourceclaimtemplates", "v1"}, m_snapshot.dra.templates,
              std::bind_front(&DraDecoder::claimTemplate, &m_draDecoder));
        for (const Framework &kind : Catalogue::builtIn().frameworks()) {
            if (kind.builtIn && !kind.isMadeOfPods())
                watch({kind.group, kind.plural, "v1"}, m_snapshot.jobs[kind.index],
                      [this, &kind](const JsonValue &object) { return m_decoder.job(object, kind); });
        }
    }

    QStringList records() const
    {
        QStringList lines;
        for (const auto &add : m_dumps)
            add(lines);
        lines.sort();
        return lines;
    }

    /// Told by a field that protobuf's decoder skips.
    int objectsInJson = 0;

private:
    template <typename Table, typename Decode>
    void watch(const Resource &resource, Table &table, Decode decode)
    {
        const auto counting = [this, decode](const JsonValue &object) {
            objectsInJson += object["metadata"]["managedFields"].exists() ? 1 : 0;
            return decode(object);
        };
        m_watchers
            .emplace_back(m_environment, resource, QString(),
                          std::make_unique<RecordSink<Table>>(table, QString(), counting))
            .resume();
        m_dumps.emplace_back([&table](QStringList &lines) {
            for (const auto &record : table.records()) {
                Dump dump;
                dump(record);
                lines.append(dump.text);
            }
        });
    }

    ApiClient m_client;
    ReadEnvironment m_environment;
    Snapshot m_snapshot;
    Decoder m_decoder{Catalogue::builtIn(), allMarkReaders(), builtInTargetRules()};
    DraDecoder m_draDecoder{m_decoder};
    std::deque<Watcher> m_watchers;
    std::vector<std::function<void(QStringList &)>> m_dumps;
};

} // namespace

class TestProtobuf : public QObject
{
    Q_OBJECT

    Context contextOf(const QString &user) const
    {
        return loadKubeconfig({{m_cluster.kubeconfigOf(user)}}).contexts.at(0);
    }

    void createObjectsOfSharedGpus() const
    {
        const QString dra = "resource.k8s.io/v1";
        const QString counters = "{memory: {value: 80Gi}}";
        m_cluster.create(
            dra, "ResourceSlice",
            object("gpus", u"spec: {driver: gpu.nvidia.com, perDeviceNodeSelection: true, pool: {name: p, "
                           u"generation: 3, resourceSliceCount: 2}, "
                           "sharedCounters: [{name: c, counters: %1}], devices: [%2, %3, %4]}"_s.arg(
                               counters,
                               card(0, "nodeName: gpu, allowMultipleAllocations: true, taints: [{key: k, "
                                       "effect: NoSchedule}]"),
                               migDevice(1, "1g.10gb", 0,
                                         "nodeName: gpu, consumesCounters: [{counterSet: c, counters: " +
                                             counters + "}]"),
                               "{name: odd, nodeName: gpu, attributes: {set: {bool: true}, unset: {bool: "
                               "false}, zero: {int: 0}, v: {version: 1.2.3}}}")));
        const QString requests = "spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, "
                                 "count: 2, tolerations: [{operator: Exists}], "
                                 "selectors: [{cel: {expression: \"device.driver == 'a'\"}}]}}, {name: big, "
                                 "exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}}}, "
                                 "{name: either, firstAvailable: [{name: a, deviceClassName: a, "
                                 "allocationMode: All, selectors: [{cel: {expression: 'false'}}]}, "
                                 "{name: b, deviceClassName: b, count: 3}]}]}}";
        m_cluster.create(dra, "ResourceClaimTemplate", object("default/pair", "spec: {" + requests + '}'));
        m_cluster.create(dra, "ResourceClaim",
                         object("default/claim",
                                requests + ", " +
                                    allocated("p", {"gpu-0"},
                                              "request: big, shareID: 00000000-0000-4000-8000-000000000000, "
                                              "consumedCapacity: {memory: 1Gi}")));
        m_cluster.kubectl({"label", "namespace", "default", "resource.kubernetes.io/admin-access=true"});
        m_cluster.create(
            dra, "ResourceClaim",
            object("default/probe", asking("adminAccess: true") + ", " +
                                        allocated("p", {"gpu-0"}, "request: r, adminAccess: true")));
        m_cluster.create(
            "v1", "Pod",
            object("default/claims",
                   podSpec("nvidia.com/gpu: 1",
                           "nodeName: gpu, resourceClaims: [{name: c, resourceClaimTemplateName: pair}]") +
                       ", status: {resourceClaimStatuses: [{name: c, resourceClaimName: claim}], "
                       "extendedResourceClaimStatus: {resourceClaimName: extended, "
                       "requestMappings: [{containerName: main, resourceName: nvidia.com/gpu, requestName: "
                       "r}]}}"));
        m_cluster.create("v1", "Pod",
                         object("default/allotted", podSpec("nvidia.com/gpu: 1", "nodeName: gpu"),
                                "annotations: {hami.io/vgpu-devices-allocated: 'GPU-0,NVIDIA,10,0:;', "
                                "volcano.sh/vgpu-ids-new: 'GPU-1,NVIDIA,20,0:;'}"));
        const QString fraction =
            "annotations: {gpu-memory: '2000', gpu-fraction-num-devices: '2', pod-group-name: pg, "
            "autoscaling.x-k8s.io/consume-provisioning-request: more}";
        m_cluster.create("v1", "Pod",
                         object("default/fraction", podSpec({}, "schedulerName: kai-scheduler"), fraction));
        m_cluster.create("batch/v1", "Job",
                         object("default/fractions",
                                u"spec: {template: {metadata: {%1}, %2}}"_s.arg(
                                    fraction, podSpec({}, "schedulerName: kai-scheduler, resourceClaims: "
                                                          "[{name: c, resourceClaimTemplateName: pair}]"))));
    }

    /// Between them, these have every field that a decoder reads. Returns how many objects that is.
    int createObjects() const
    {
        const QString at = "'2026-03-04T05:06:07Z'";
        const QString later = "'2026-03-04T06:00:00Z'";
        m_cluster.create("node.k8s.io/v1", "RuntimeClass",
                         object("vm", "handler: vm, overhead: {podFixed: {cpu: 250m}}"));
        m_cluster.create("scheduling.k8s.io/v1", "PriorityClass", object("low", "value: -7"));
        m_cluster.create(
            "v1", "Node",
            object("gpu",
                   "spec: {unschedulable: true, taints: [{key: k, value: v, effect: "
                   "NoSchedule}]}, status: {capacity: {nvidia.com/gpu: 9}, "
                   "allocatable: {cpu: 63500m, memory: 1Ti, pods: 110, "
                   "nvidia.com/gpu: 8, nvidia.com/mig-1g.5gb: 7}, addresses: [{type: Hostname, "
                   "address: gpu.local}], conditions: [{type: Ready, status: 'False', reason: Down, message: "
                   "\"caf\\u00e9 \\\"down\\\"\\n\", lastTransitionTime: " +
                       at + "}]}",
                   "labels: {karpenter.sh/nodepool: h100, empty: ''}, "
                   "annotations: {hami.io/node-nvidia-register: 'GPU-0,5,100:GPU-1,5,100:'}"));
        const QString job = m_cluster.createJob(
            "default/failed", "parallelism: 3, completions: 2, backoffLimit: 1, activeDeadlineSeconds: 7200",
            u"startTime: %1, failed: 4, conditions: [{type: FailureTarget, status: 'True'}, {type: Failed, status: 'True', reason: DeadlineExceeded, message: late, lastTransitionTime: %2}]"_s
                .arg(at, later),
            "annotations: {kueue.x-k8s.io/queue-name: old, other: x, owner: u@example.com}");
        m_cluster.createJob(
            "default/done", {},
            u"startTime: %1, completionTime: %2, conditions: [{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]"_s
                .arg(at, later));
        m_cluster.createJob("default/held",
                            "suspend: true, parallelism: 0, managedBy: kueue.x-k8s.io/multikueue");
        m_cluster.createJob("default/ready", {}, "active: 1, ready: 1");
        m_cluster.createJob(
            "default/policy",
            "podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [3]}}]}");
        m_cluster.createJob("default/indexed",
                            "completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1");
        const QString replicas =
            "spec: {replicas: 3, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, "
            "spec: {containers: [{name: c, image: i, resources: {limits: {amd.com/gpu: 2}}}]}}}";
        for (const QString kind : {"Deployment", "StatefulSet"}) {
            m_cluster.create("apps/v1", kind, object("default/serving", replicas));
            m_cluster.kubectl({"patch", kind, "serving", "--subresource=status", "--type=merge", "-p",
                               "status: {replicas: 3, readyReplicas: 1}"});
        }
        m_cluster.create("v1", "Service",
                         object("default/peers", "spec: {clusterIP: None}", ownedBy("batch/v1", "Job", job)));
        createObjectsOfSharedGpus();

        const QString placement =
            "nodeSelector: {zone: a}, tolerations: [{key: k, operator: Equal, value: v, effect: "
            "NoSchedule}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            "{nodeSelectorTerms: [{matchExpressions: [{key: m, operator: In, values: [p, q]}]%1}]}}}";
        const QString container =
            "{name: main, image: i, resources: {requests: {cpu: 1}, limits: {nvidia.com/gpu: 1}}}";
        const QString owned = ownedBy("batch/v1", "Job", job);
        const std::vector<std::tuple<QString, QString, QString>> pods{
            {"nodeName: gpu, runtimeClassName: vm, priorityClassName: low, initContainers: [{name: side, "
             "image: i, restartPolicy: Always, resources: {requests: {memory: 1Gi}}}], " +
                 placement.arg(""),
             "phase: Running, startTime: " + at +
                 ", containerStatuses: [{name: main, resources: {requests: {cpu: 2}}, allocatedResources: "
                 "{cpu: 3}}], initContainerStatuses: [{name: side, resources: {requests: {memory: 2Gi}}}]",
             owned},
            {"nodeName: gpu, resources: {requests: {cpu: 5}}, " +
                 placement.arg(", matchFields: [{key: metadata.name, operator: In, values: [gpu]}]"),
             "phase: Running", owned},
            {"nodeName: gpu, restartPolicy: OnFailure",
             "phase: Running, containerStatuses: [{name: main, restartCount: 3, state: {waiting: {reason: "
             "CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137}}}]",
             owned},
            {"nodeName: gpu, restartPolicy: Never",
             "phase: Running, containerStatuses: [{name: main, restartCount: 1, state: {terminated: "
             "{exitCode: 2}}}]",
             owned},
            {"nodeName: gpu, initContainers: [{name: fetch, image: i}]",
             "initContainerStatuses: [{name: fetch, state: {running: {}}}]", owned},
            {"schedulerName: other, " + placement.arg(""),
             "nominatedNodeName: gpu, conditions: [{type: PodScheduled, status: 'False', reason: "
             "Unschedulable, message: full, "
             "lastTransitionTime: " +
                 at + "}]",
             "labels: {batch.kubernetes.io/job-name: failed}"},
            {"nodeName: gpu, volumes: [{name: a, emptyDir: {}}, {name: b, nfs: {server: s, path: /}}]",
             "phase: Running", owned},
            {"nodeName: gpu, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
             "[{topologyKey: zone, "
             "namespaces: [a, b], labelSelector: {matchLabels: {app: x}, matchExpressions: [{key: k, "
             "operator: Exists}]}}, "
             "{topologyKey: host, labelSelector: {}, namespaceSelector: {}}]}}",
             "phase: Running", owned},
            {"nodeName: gpu, resourceClaims: [{name: gpu, resourceClaimName: claim}]",
             "containerStatuses: [{name: main, state: {waiting: {reason: ErrImagePull, message: denied}}}]",
             "labels: {pod-template-hash: owner}"},
            {"schedulingGates: [{name: kueue.x-k8s.io/admission}]", "phase: Pending",
             "labels: {kueue.x-k8s.io/queue-name: q}, annotations: {kueue.x-k8s.io/pod-group-name: g, "
             "kueue.x-k8s.io/pod-group-total-count: '4'}"},
            {"nodeName: gpu, restartPolicy: OnFailure",
             "phase: Running, reason: NodeLost, message: silent, conditions: [{type: DisruptionTarget, "
             "status: 'True', reason: EvictionByEvictionAPI, message: drained, lastTransitionTime: " +
                 later +
                 "}], containerStatuses: [{name: main, restartCount: 1, state: {running: {startedAt: " +
                 later +
                 "}}, lastState: {terminated: {exitCode: 1, reason: Error, message: last words, startedAt: " +
                 at + "}}}]",
             owned},
            {"nodeName: gpu",
             "phase: Failed, containerStatuses: [{name: main, state: {terminated: {exitCode: 1, "
             "finishedAt: " +
                 later + "}}}]",
             owned}};
        for (int i = 0; const auto &[spec, status, metadata] : pods)
            m_cluster.create(
                "v1", "Pod",
                object(u"default/pod-%1"_s.arg(i++),
                       u"spec: {containers: [%1], %2}, status: {%3}"_s.arg(container, spec, status),
                       metadata));
        for (const QString how :
             {"command: [run, --enable-scheme=tfjob], args: ['', '--metrics-bind-address=:81']",
              "ports: [{name: metrics, containerPort: 82}]"})
            m_cluster.create(
                "v1", "Pod",
                object(u"default/operator-%1"_s.arg(how.size()),
                       "spec: {containers: [{name: c, image: i, " + how + "}]}, status: {phase: Running}",
                       "labels: {control-plane: kubeflow-training-operator}"));
        return 32;
    }

    ControlPlane m_cluster;

private slots:
    void initTestCase() { m_cluster.startApiServer(ControlPlane::allOfDra()); }

    void bothEncodingsGiveTheSameRecords()
    {
        const Reading watchedJson(contextOf("admin"), Encoding::Json);
        const Reading watched(contextOf("admin"), Encoding::Protobuf);
        // The API server's own Service.
        EVENTUALLY(watched.records().size() == 1 && watchedJson.records().size() == 1);
        const int count = createObjects() + 1;

        const Reading json(contextOf("admin"), Encoding::Json);
        const Reading listed(contextOf("admin"), Encoding::Protobuf);
        const Reading paged(contextOf("admin"), Encoding::Protobuf, 3);
        const Reading fromCache(contextOf("admin"), Encoding::Protobuf, 1);
        EVENTUALLY(json.records().size() == count);
        for (const Reading *reading : {&listed, &paged, &fromCache}) {
            EVENTUALLY(reading->records().size() == count);
            QCOMPARE(reading->records(), json.records());
            QCOMPARE(reading->objectsInJson, 0);
        }
        QVERIFY(json.objectsInJson >= count);

        m_cluster.kubectl({"delete", "pod", "pod-0", "pod-10", "--wait=false"});
        m_cluster.kubectl({"delete", "job", "held"});
        EVENTUALLY(watchedJson.records().size() == count - 1 && watchedJson.records() == json.records() &&
                   watched.records() == json.records());
        QCOMPARE(watched.objectsInJson, 0);
    }

    void aRefusalInProtobufIsReadable()
    {
        const QJsonValue sources =
            runBatchscope({"report", "-o", "json", "--kubeconfig", m_cluster.kubeconfigOf("dave")})
                .cluster()["sources"];
        VERIFY_CONTAINS(rowWith(sources, "nodes")["detail"].toString(),
                        "403: nodes is forbidden: User \"dave\" cannot list");
    }
};

BATCHSCOPE_TEST_MAIN(TestProtobuf)
#include "tst_protobuf.moc"
