#include "models/support/limits.h"
#include "models/support/yaml.h"

#include <QHash>
#include <QRegularExpression>
#include <QSet>
#include <QTextStream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <sstream>

namespace batchscope {
namespace {

using Type = YamlNode::Type;

QString tooManyValues()
{
    return tr("it holds more than the limit of %1 values").arg(limits::yamlValues);
}

[[noreturn]] void refuse(int line, const QString &reason)
{
    YAML::Mark mark;
    mark.line = line - 1;
    throw YAML::ParserException(mark, reason.toStdString());
}

YamlNode plainScalar(const QString &text, int line)
{
    static const QRegularExpression yes(uR"(\A(?:[yY]|yes|Yes|YES|true|True|TRUE|on|On|ON)\z)"_s);
    static const QRegularExpression no(uR"(\A(?:[nN]|no|No|NO|false|False|FALSE|off|Off|OFF)\z)"_s);
    static const QRegularExpression number(
        uR"(\A[-+]?(?:0x[0-9a-fA-F_]{1,16}|(?:\.\d+|\d[\d_]*(?:\.\d*)?)(?:[eE][-+]?\d{1,2})?)\z)"_s);
    constexpr qsizetype longestNumber = 300;

    if (text.size() <= longestNumber) {
        if (yes.match(text).hasMatch())
            return {Type::Boolean, line, u"true"_s};
        if (no.match(text).hasMatch())
            return {Type::Boolean, line, u"false"_s};
        if (number.match(text).hasMatch())
            return {Type::Number, line, text};
    }
    return {Type::Text, line, text};
}

/// The tag !!binary adds a layer of base64, which is no part of the value.
QString decodeBinary(const std::string &value, int line)
{
    const auto decoded = QByteArray::fromBase64Encoding(QByteArray::fromStdString(value).replace('\n', ""),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded)
        refuse(line, tr("a value that is tagged !!binary is not base64"));
    return QString::fromUtf8(*decoded);
}

/// Turns a map's alternating keys and values into keyed children.
void pairUp(YamlNode &map)
{
    const std::vector<YamlNode::Pointer> flat = std::exchange(map.children, {});
    QHash<QString, size_t> positions;
    QSet<QString> written;
    const auto set = [&](const QString &key, const YamlNode::Pointer &value) {
        if (const auto known = positions.constFind(key); known != positions.cend()) {
            map.children[*known] = value;
            return;
        }
        positions.insert(key, map.children.size());
        map.keys.append(key);
        map.children.push_back(value);
    };
    const auto merge = [&](const YamlNode &source) {
        if (source.type != Type::Map)
            refuse(source.line, tr("a merge key needs a map or a list of maps"));
        for (size_t i = 0; i < source.children.size(); ++i)
            set(source.keys[qsizetype(i)], source.children[i]);
    };

    for (size_t i = 0; i + 1 < flat.size(); i += 2) {
        const YamlNode &key = *flat[i];
        const YamlNode::Pointer &value = flat[i + 1];
        if (key.type == Type::List || key.type == Type::Map || key.type == Type::Null)
            refuse(key.line, tr("a key must be text"));
        if (key.scalar != u"<<" && written.contains(key.scalar))
            map.repeatedKeys.emplace_back(key.scalar, key.line);
        written.insert(key.scalar);
        if (key.scalar != u"<<")
            set(key.scalar, value);
        else if (value->type == Type::List)
            std::for_each(value->children.rbegin(), value->children.rend(),
                          [&](const auto &one) { merge(*one); });
        else
            merge(*value);
    }
}

/// Builds from events rather than yaml-cpp's own tree, to stop at a limit and to rule out cycles.
class TreeBuilder : public YAML::EventHandler
{
public:
    YamlNode::Pointer root = std::make_shared<YamlNode>();
    int lastLine = 1;

    void OnDocumentStart(const YAML::Mark & /*mark*/) override { m_anchors.clear(); }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override
    {
        finish({Type::Null, lineOf(mark)}, anchor);
    }

    void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override
    {
        if (!m_anchors.contains(anchor))
            refuse(lineOf(mark), tr("an alias contains itself"));
        append(m_anchors.value(anchor));
    }

    void OnScalar(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                  const std::string &value) override
    {
        const bool isBinary = tag.ends_with(":binary");
        const QString text = isBinary ? decodeBinary(value, lineOf(mark)) : QString::fromStdString(value);
        const bool quoted = isBinary || tag == "!" || tag.ends_with(":str");
        finish(quoted ? YamlNode{Type::Text, lineOf(mark), text} : plainScalar(text, lineOf(mark)), anchor);
    }

    void OnSequenceStart(const YAML::Mark &mark, const std::string & /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override
    {
        open(Type::List, mark, anchor);
    }

    void OnMapStart(const YAML::Mark &mark, const std::string & /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override
    {
        open(Type::Map, mark, anchor);
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct OpenNode {
        YamlNode node;
        YAML::anchor_t anchor;
    };

    int lineOf(const YAML::Mark &mark) { return lastLine = mark.line + 1; }

    void checkDepth(int depth) const
    {
        if (depth > limits::yamlDepth)
            refuse(lastLine, tr("it nests deeper than the limit of %1 levels").arg(limits::yamlDepth));
    }

    void open(Type type, const YAML::Mark &mark, YAML::anchor_t anchor)
    {
        m_open.push_back({{type, lineOf(mark)}, anchor});
        checkDepth(int(m_open.size()));
    }

    void close()
    {
        OpenNode closed = std::move(m_open.back());
        m_open.pop_back();
        if (closed.node.type == Type::Map)
            pairUp(closed.node);
        finish(std::move(closed.node), closed.anchor);
    }

    void finish(YamlNode node, YAML::anchor_t anchor)
    {
        const auto shared = std::make_shared<const YamlNode>(std::move(node));
        if (anchor != YAML::NullAnchor)
            m_anchors.insert(anchor, shared);
        append(shared);
    }

    void append(const YamlNode::Pointer &node)
    {
        if (m_open.empty()) {
            root = node;
            return;
        }
        YamlNode &parent = m_open.back().node;
        parent.children.push_back(node);
        parent.expandedSize += node->expandedSize;
        parent.expandedDepth = std::max(parent.expandedDepth, node->expandedDepth + 1);
        checkDepth(parent.expandedDepth);
        if (parent.expandedSize > limits::yamlValues)
            refuse(lastLine, tooManyValues());
    }

    std::vector<OpenNode> m_open;
    QHash<YAML::anchor_t, YamlNode::Pointer> m_anchors;
};

Result<QByteArray> toUtf8(const QByteArray &bytes)
{
    QString text = QTextStream(bytes).readAll();
    // Qt puts U+FFFD in place of bytes that it cannot decode, but valid text may hold that character too.
    const bool spellsReplacement = bytes.contains("\xef\xbf\xbd");
    text.replace(u"\r\n"_s, u"\n"_s).replace(u'\r', u'\n');
    const auto bad = std::ranges::find_if(std::as_const(text), [&](QChar character) {
        const bool control = character < u' ' && character != u'\n' && character != u'\t';
        return control || (!spellsReplacement && character == QChar::ReplacementCharacter);
    });
    if (bad != text.cend()) {
        return fail(tr("line %1: it is not UTF-8 text, or UTF-16 text with a byte-order mark")
                        .arg(std::count(text.cbegin(), bad, u'\n') + 1));
    }
    return text.toUtf8();
}

// Estimates the number of values before parsing. yaml-cpp may buffer every token of a line before it reports
// the first, so a limit that is checked while parsing would come too late.
qsizetype countSeparators(std::string_view text)
{
    qsizetype count = 0;
    char previous = '\n';
    for (const char current : text) {
        const bool afterIndicator = previous == '-' || previous == '?' || previous == ':';
        const bool blank = current == ' ' || current == '\n' || current == '\t';
        if (current == '[' || current == '{' || current == ',' || (afterIndicator && blank))
            ++count;
        previous = current;
    }
    return count;
}

/// Looks for a misplaced tab or no-break space up to `lastLine`, and describes it. An editor does not show
/// these characters, and yaml-cpp reports only the errors that follow from them.
std::optional<QString> explainInvisibleSlip(const QByteArray &text, qsizetype lastLine)
{
    static const QRegularExpression tab(uR"(\A *\t\s*[^\s#])"_s);
    static const QRegularExpression noBreakSpace(uR"(\A(?:[ -]*|[^#"']*:)\x{a0})"_s);
    const QStringList lines = QString::fromUtf8(text).split(u'\n');
    const bool isJson = text.trimmed().startsWith('{');
    for (qsizetype number = 1; number <= std::min(lastLine, lines.size()); ++number) {
        if (!isJson && tab.match(lines[number - 1]).hasMatch())
            return tr("line %1: it is indented with a tab, and YAML allows only spaces").arg(number);
        if (noBreakSpace.match(lines[number - 1]).hasMatch())
            return tr("line %1: it has a no-break space where a plain space belongs").arg(number);
    }
    return std::nullopt;
}

/// Parses up to `most` documents. The result has at least one document, which may be null.
Result<std::vector<YamlNode::Pointer>> parseFirstDocuments(const QByteArray &bytes, size_t most)
{
    const Result<QByteArray> text = toUtf8(bytes);
    if (!text)
        return fail(text.error());
    if (countSeparators(viewOf(*text)) > limits::yamlValues)
        return fail(tooManyValues());

    // Without an end marker, an unclosed quote swallows the rest of the file and raises no error.
    std::istringstream stream(text->toStdString() + (text->endsWith('\n') ? "...\n" : "\n...\n"));
    TreeBuilder builder;
    std::vector<YamlNode::Pointer> documents;
    try {
        for (YAML::Parser parser(stream); documents.size() < most && parser.HandleNextDocument(builder);) {
            // yaml-cpp ends a document, without complaint, at a comma where its first value should be.
            const int line = builder.root->line;
            if (builder.root->type == Type::Null &&
                text->split('\n').value(line - 1).trimmed().startsWith(','))
                return fail(tr("line %1: a value cannot start with a comma").arg(line));
            documents.push_back(builder.root);
        }
    } catch (const YAML::Exception &error) {
        if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR)
            return fail(tr("line %1: a quote is never closed").arg(builder.lastLine));
        const qsizetype line = std::min<qsizetype>(error.mark.line, text->count('\n')) + 1;
        if (const std::optional<QString> slip = explainInvisibleSlip(*text, line))
            return fail(*slip);
        // What follows a colon in yaml-cpp's messages is taken from the input.
        return fail(tr("line %1: %2").arg(line).arg(QString::fromStdString(error.msg).section(u':', 0, 0)));
    }
    return documents.empty() ? std::vector{builder.root} : documents;
}

} // namespace

std::optional<int> lineOfSecondDocument(const QByteArray &bytes)
{
    std::istringstream stream(toUtf8(bytes).value_or(QByteArray()).toStdString());
    TreeBuilder builder;
    try {
        YAML::Parser parser(stream);
        parser.HandleNextDocument(builder);
        // Skip empty documents, since ignoring them loses nothing.
        for (size_t documents = 0; documents < limits::yamlDocuments && parser.HandleNextDocument(builder);
             ++documents) {
            if (builder.root->type != Type::Null)
                return builder.root->line;
        }
    } catch (const YAML::Exception &error) {
        return error.mark.line + 1;
    }
    return std::nullopt;
}

Result<YamlNode::Pointer> parseYaml(const QByteArray &bytes)
{
    return parseFirstDocuments(bytes, 1).map([](const auto &documents) { return documents.front(); });
}

Result<std::vector<YamlNode::Pointer>> parseYamlDocuments(const QByteArray &bytes)
{
    Result<std::vector<YamlNode::Pointer>> documents = parseFirstDocuments(bytes, limits::yamlDocuments + 1);
    if (documents && documents->size() > limits::yamlDocuments)
        return fail(tr("it has more than %1 documents").arg(limits::yamlDocuments));
    if (documents)
        std::erase_if(*documents, [](const YamlNode::Pointer &one) { return one->type == Type::Null; });
    return documents;
}

} // namespace batchscope
