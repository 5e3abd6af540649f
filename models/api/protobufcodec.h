#pragma once

#include "models/api/codec.h"
#include "models/api/protobufreader.h"
#include "models/api/protobufschema.h"

namespace batchscope {

class ProtobufListDecoder : public ListDecoder
{
public:
    ProtobufListDecoder(const ProtobufSchema &schema, OnItem onItem)
        : m_schema(schema), m_onItem(std::move(onItem))
    {
    }

    Result<void> feed(std::string_view bytes) override;
    Result<ListMetadata> finish() override;

private:
    /// Returns how many bytes it used: none while the next field has not all arrived.
    Result<size_t> takeField(std::string_view bytes);

    const ProtobufSchema &m_schema;
    OnItem m_onItem;
    ProtobufReader m_reader;
    std::string m_buffer;
    bool m_hasMagic = false;
    std::optional<quint64> m_listBytesLeft; ///< Empty until the list has been reached inside the envelope.
    ListMetadata m_metadata;
};

class ProtobufWatchDecoder : public WatchDecoder
{
public:
    ProtobufWatchDecoder(const ProtobufSchema &schema, OnEvent onEvent)
        : m_schema(schema), m_onEvent(std::move(onEvent))
    {
    }

    Result<void> feed(std::string_view bytes) override;

private:
    const ProtobufSchema &m_schema;
    OnEvent m_onEvent;
    ProtobufReader m_reader;
    std::string m_buffer;
};

} // namespace batchscope
