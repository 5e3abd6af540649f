#include "app/commands/command.h"

#include "widgets/theme.h"

namespace batchscope {

QCommandLineOption outputOption()
{
    return {{u"o"_s, u"output"_s}, tr("The format; a table by default."), u"FORMAT"_s, u"table"_s};
}

Result<OutputFormat> outputFormatOf(const Invocation &invocation, OutputFormat last)
{
    const QStringList formats = QStringList{u"table"_s, u"json"_s, u"csv"_s}.first(int(last) + 1);
    const QString format = invocation.parser.value(u"output"_s);
    if (!formats.contains(format))
        return fail(tr("--output takes one of %1, not \"%2\".").arg(formats.join(u", "), format));
    return OutputFormat(formats.indexOf(format));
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
