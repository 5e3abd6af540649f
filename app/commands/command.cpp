#include "app/commands/command.h"

#include "widgets/theme.h"

namespace batchscope {

QCommandLineOption outputOption()
{
    return {{u"o"_s, u"output"_s}, tr("table (the default) or json."), u"FORMAT"_s, u"table"_s};
}

Result<OutputFormat> outputFormatOf(const Invocation &invocation)
{
    const QString format = invocation.parser.value(u"output"_s);
    if (format != u"table" && format != u"json")
        return fail(tr("--output takes table or json, not \"%1\".").arg(format));
    return format == u"json" ? OutputFormat::Json : OutputFormat::Table;
}

QCommandLineOption themeOption()
{
    return {u"theme"_s, tr("light or dark."), u"THEME"_s};
}

Result<const Theme *> themeOf(const Invocation &invocation, const Theme &byDefault)
{
    if (!invocation.parser.isSet(u"theme"_s))
        return &byDefault;
    const QString name = invocation.parser.value(u"theme"_s);
    if (name != u"light" && name != u"dark")
        return fail(tr("--theme takes light or dark, not \"%1\".").arg(name));
    return name == u"dark" ? &Theme::dark() : &Theme::light();
}

} // namespace batchscope
