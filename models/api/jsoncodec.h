#pragma once

#include "models/api/codec.h"
#include "models/support/json.h"

#include <functional>
#include <string>

namespace batchscope {

class JsonListDecoder : public ListDecoder
{
public:
    explicit JsonListDecoder(OnItem onItem) : m_onItem(std::move(onItem)) {}

    Result<void> feed(std::string_view bytes) override;
    Result<ListMetadata> finish() override;

private:
    size_t skipString(std::string_view bytes, size_t position);
    bool isAtItemsKey() const;
    Result<void> keep(std::string_view bytes);
    void emitItem();

    OnItem m_onItem;
    JsonParser m_parser;
    std::string m_envelope; ///< The list without its items.
    std::string m_item;
    int m_depth = 0;
    bool m_inItems = false;
    bool m_inString = false;
    bool m_escaped = false;
};

class JsonWatchDecoder : public WatchDecoder
{
public:
    explicit JsonWatchDecoder(OnEvent onEvent) : m_onEvent(std::move(onEvent)) {}
    Result<void> feed(std::string_view bytes) override;

private:
    Result<void> decodeLine();

    OnEvent m_onEvent;
    JsonParser m_parser;
    std::string m_line;
};

} // namespace batchscope
