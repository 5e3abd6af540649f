#include "models/api/protobufschema.h"

namespace batchscope {

namespace {

using Field = ProtobufField;
using Type = Field::Type;

Field message(quint32 number, std::string_view name, ProtobufSchema fields)
{
    return {number, name, Type::Message, std::move(fields)};
}

Field messages(quint32 number, std::string_view name, ProtobufSchema fields)
{
    return {number, name, Type::Message, std::move(fields), true};
}

Field texts(quint32 number, std::string_view name)
{
    return {number, name, Type::Text, {}, true};
}

Field objectMetadata(std::vector<std::string> annotationPrefixes)
{
    return message(
        1, "metadata",
        {{1, "name"},
         {3, "namespace"},
         {5, "uid"},
         {6, "resourceVersion"},
         {8, "creationTimestamp", Type::Time},
         {9, "deletionTimestamp", Type::Time},
         {10, "deletionGracePeriodSeconds", Type::Integer},
         {11, "labels", Type::TextMap},
         {12, "annotations", Type::TextMap, {}, false, std::move(annotationPrefixes)},
         messages(13, "ownerReferences",
                  {{1, "kind"}, {3, "name"}, {4, "uid"}, {5, "apiVersion"}, {6, "controller", Type::Flag}})});
}

Field conditions(quint32 number)
{
    return messages(
        number, "conditions",
        {{1, "type"}, {2, "status"}, {4, "lastTransitionTime", Type::Time}, {5, "reason"}, {6, "message"}});
}

Field resources(quint32 number)
{
    return message(number, "resources",
                   {{1, "limits", Type::QuantityMap}, {2, "requests", Type::QuantityMap}});
}

/// Only the kinds of volume that any node can supply are told apart.
Field volumes()
{
    const ProtobufSchema sources{message(2, "emptyDir", {}),   message(6, "secret", {}),
                                 message(7, "nfs", {}),        message(16, "downwardAPI", {}),
                                 message(19, "configMap", {}), message(26, "projected", {}),
                                 message(30, "image", {})};
    return messages(1, "volumes", {{2, "volumeSource", Type::Inline, sources}});
}

Field affinity()
{
    constexpr auto required = "requiredDuringSchedulingIgnoredDuringExecution";
    const ProtobufSchema requirement{{1, "key"}, {2, "operator"}, texts(3, "values")};
    const Field nodeTerms =
        messages(1, "nodeSelectorTerms",
                 {messages(1, "matchExpressions", requirement), messages(2, "matchFields", requirement)});
    const ProtobufSchema podTerm{
        message(1, "labelSelector",
                {{1, "matchLabels", Type::TextMap}, messages(2, "matchExpressions", requirement)}),
        texts(2, "namespaces"),
        {3, "topologyKey"},
        message(4, "namespaceSelector", {})};
    return message(18, "affinity",
                   {message(1, "nodeAffinity", {message(1, required, {nodeTerms})}),
                    message(2, "podAffinity", {messages(1, required, {})}),
                    message(3, "podAntiAffinity", {messages(1, required, podTerm)})});
}

Field podSpec()
{
    const ProtobufSchema container{
        {1, "name"},
        texts(3, "command"),
        texts(4, "args"),
        messages(6, "ports",
                 {{1, "name"}, {2, "hostPort", Type::Integer}, {3, "containerPort", Type::Integer}}),
        resources(8),
        {24, "restartPolicy"}};
    return message(2, "spec",
                   {volumes(),
                    messages(2, "containers", container),
                    {3, "restartPolicy"},
                    {7, "nodeSelector", Type::TextMap},
                    {10, "nodeName"},
                    affinity(),
                    {19, "schedulerName"},
                    messages(20, "initContainers", container),
                    messages(22, "tolerations", {{1, "key"}, {2, "operator"}, {3, "value"}, {4, "effect"}}),
                    {25, "priority", Type::Integer},
                    {32, "overhead", Type::QuantityMap},
                    messages(33, "topologySpreadConstraints", {{3, "whenUnsatisfiable"}}),
                    messages(38, "schedulingGates", {{1, "name"}}),
                    messages(39, "resourceClaims",
                             {{1, "name"}, {3, "resourceClaimName"}, {4, "resourceClaimTemplateName"}}),
                    resources(40)});
}

ProtobufSchema pod(const Field &metadata)
{
    const Field terminated = message(3, "terminated",
                                     {{1, "exitCode", Type::Integer},
                                      {3, "reason"},
                                      {4, "message"},
                                      {5, "startedAt", Type::Time},
                                      {6, "finishedAt", Type::Time}});
    const Field state = message(2, "state",
                                {message(1, "waiting", {{1, "reason"}, {2, "message"}}),
                                 message(2, "running", {{1, "startedAt", Type::Time}}), terminated});
    const ProtobufSchema container{{1, "name"},
                                   state,
                                   message(3, "lastState", {terminated}),
                                   {5, "restartCount", Type::Integer},
                                   {10, "allocatedResources", Type::QuantityMap},
                                   resources(11)};
    return {metadata, podSpec(),
            message(3, "status",
                    {{1, "phase"},
                     conditions(2),
                     {3, "message"},
                     {4, "reason"},
                     {7, "startTime", Type::Time},
                     {11, "nominatedNodeName"},
                     messages(8, "containerStatuses", container),
                     messages(10, "initContainerStatuses", container),
                     messages(15, "resourceClaimStatuses", {{1, "name"}, {2, "resourceClaimName"}}),
                     message(18, "extendedResourceClaimStatus",
                             {messages(1, "requestMappings", {{2, "resourceName"}}),
                              {2, "resourceClaimName"}})})};
}

ProtobufSchema node(const Field &metadata)
{
    return {metadata,
            message(2, "spec",
                    {{4, "unschedulable", Type::Flag},
                     messages(5, "taints", {{1, "key"}, {2, "value"}, {3, "effect"}})}),
            message(3, "status",
                    {{1, "capacity", Type::QuantityMap},
                     {2, "allocatable", Type::QuantityMap},
                     conditions(4),
                     messages(5, "addresses", {{2, "address"}})})};
}

Field podTemplate(quint32 number)
{
    const Field fractions{12, "annotations", Type::TextMap, {}, false, {"gpu-"}};
    return message(number, "template", {message(1, "metadata", {fractions}), podSpec()});
}

ProtobufSchema job(const Field &metadata)
{
    return {metadata,
            message(2, "spec",
                    {{1, "parallelism", Type::Integer},
                     {2, "completions", Type::Integer},
                     {3, "activeDeadlineSeconds", Type::Integer},
                     podTemplate(6),
                     {7, "backoffLimit", Type::Integer},
                     {10, "suspend", Type::Flag},
                     message(11, "podFailurePolicy", {messages(1, "rules", {{1, "action"}})}),
                     {12, "backoffLimitPerIndex", Type::Integer},
                     {15, "managedBy"}}),
            message(3, "status",
                    {conditions(1),
                     {2, "startTime", Type::Time},
                     {3, "completionTime", Type::Time},
                     {6, "failed", Type::Integer},
                     {9, "ready", Type::Integer}})};
}

ProtobufSchema replicated(const Field &metadata, quint32 readyReplicas)
{
    return {metadata, message(2, "spec", {{1, "replicas", Type::Integer}, podTemplate(3)}),
            message(3, "status", {{readyReplicas, "readyReplicas", Type::Integer}})};
}

ProtobufSchema resourceSlice(const Field &metadata)
{
    const ProtobufSchema device{
        {1, "name"},
        {2,
         "attributes",
         Type::MessageMap,
         {{2, "int", Type::Integer}, {3, "bool", Type::Flag}, {4, "string"}}},
        {3, "capacity", Type::MessageMap, {{1, "value", Type::Quantity}}, false, {"memory"}},
        messages(4, "consumesCounters", {}),
        {5, "nodeName"},
        messages(8, "taints", {{3, "effect"}}),
        {12, "allowMultipleAllocations", Type::Flag}};
    const Field pool = message(
        2, "pool", {{1, "name"}, {2, "generation", Type::Integer}, {3, "resourceSliceCount", Type::Integer}});
    return {metadata,
            message(2, "spec", {{1, "driver"}, pool, {3, "nodeName"}, messages(6, "devices", device)})};
}

Field claimSpec()
{
    const ProtobufSchema selector{message(1, "cel", {{1, "expression"}})};
    const Field tolerations = messages(6, "tolerations", {});
    const Field capacity = message(7, "capacity", {{1, "requests", Type::QuantityMap}});
    const Field exactly = message(2, "exactly",
                                  {{1, "deviceClassName"},
                                   messages(2, "selectors", selector),
                                   {3, "allocationMode"},
                                   {4, "count", Type::Integer},
                                   {5, "adminAccess", Type::Flag},
                                   tolerations,
                                   capacity});
    const Field alternatives = messages(3, "firstAvailable",
                                        {{1, "name"},
                                         {2, "deviceClassName"},
                                         messages(3, "selectors", selector),
                                         {4, "allocationMode"},
                                         {5, "count", Type::Integer},
                                         tolerations,
                                         capacity});
    return message(2, "spec",
                   {message(1, "devices", {messages(1, "requests", {{1, "name"}, exactly, alternatives})})});
}

ProtobufSchema resourceClaim()
{
    // A large cluster has tens of thousands of claims, whose labels and owners nothing reads.
    const Field metadata =
        message(1, "metadata", {{1, "name"}, {3, "namespace"}, {5, "uid"}, {6, "resourceVersion"}});
    const Field results = messages(1, "results",
                                   {{1, "request"},
                                    {2, "driver"},
                                    {3, "pool"},
                                    {4, "device"},
                                    {5, "adminAccess", Type::Flag},
                                    {10, "consumedCapacity", Type::QuantityMap}});
    return {metadata, claimSpec(),
            message(3, "status", {message(1, "allocation", {message(1, "devices", {results})})})};
}

} // namespace

ProtobufSchemas protobufSchemas(std::vector<std::string> annotationPrefixes)
{
    annotationPrefixes.insert(annotationPrefixes.end(),
                              {"cluster-autoscaler.kubernetes.io/safe-to-evict", "karpenter.sh/do-not-",
                               "descheduler.alpha.kubernetes.io/", "hami.io/node-nvidia-register",
                               "hami.io/vgpu-devices-allocated", "volcano.sh/node-vgpu-register",
                               "volcano.sh/vgpu-ids-new", "gpu-",
                               "autoscaling.x-k8s.io/consume-provisioning-request"});
    const Field metadata = objectMetadata(std::move(annotationPrefixes));
    return {
        {u"pods"_s, pod(metadata)},
        {u"nodes"_s, node(metadata)},
        {u"services"_s, {metadata, message(2, "spec", {messages(1, "ports", {{3, "port", Type::Integer}})})}},
        {u"jobs.batch"_s, job(metadata)},
        {u"deployments.apps"_s, replicated(metadata, 7)},
        {u"statefulsets.apps"_s, replicated(metadata, 3)},
        {u"resourceslices.resource.k8s.io"_s, resourceSlice(metadata)},
        {u"resourceclaims.resource.k8s.io"_s, resourceClaim()},
        {u"resourceclaimtemplates.resource.k8s.io"_s, {metadata, message(2, "spec", {claimSpec()})}}};
}

const ProtobufSchema *protobufSchemaOf(const Resource &resource, const ProtobufSchemas &schemas)
{
    const auto found = schemas.find(resource.name());
    // Field numbers are stable only within one API version.
    return found != schemas.end() && resource.version == u"v1" ? &found->second : nullptr;
}

const ProtobufSchema &statusSchema()
{
    static const ProtobufSchema schema{{3, "message"}, {4, "reason"}, {6, "code", Type::Integer}};
    return schema;
}

const ProtobufSchema &listMetadataSchema()
{
    static const ProtobufSchema schema{
        {2, "resourceVersion"}, {3, "continue"}, {4, "remainingItemCount", Type::Integer}};
    return schema;
}

} // namespace batchscope
