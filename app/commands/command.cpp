#include "app/commands/command.h"

#include "models/session/periodreports.h"
#include "widgets/kit/theme.h"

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

QList<QCommandLineOption> fleetOptions()
{
    return {{u"all-contexts"_s, tr("Use every context, and count each cluster once.")},
            {u"group"_s, tr("The same, for the contexts of a saved group."), u"NAME"_s}};
}

QList<QCommandLineOption> periodOptions()
{
    return {{u"since"_s, tr("The period's start: a span such as 7d, a date, or a time."), u"TIME"_s},
            {u"until"_s, tr("Its end; now by default."), u"TIME"_s}};
}

QCommandLineOption teamLabelOption()
{
    return {u"team-label"_s, tr("The label that names a job's team, in place of its namespace."), u"KEY"_s};
}

QString teamLabelOf(const Invocation &invocation, const Workspace &workspace)
{
    return invocation.parser.isSet(u"team-label"_s) ? invocation.parser.value(u"team-label"_s)
                                                    : workspace.settings.preferences().teamLabel;
}

Result<Period> periodOf(const Invocation &invocation, const QString &sinceByDefault)
{
    const QCommandLineParser &parser = invocation.parser;
    const Timestamp now = systemNow();
    const QString until = parser.value(u"until"_s);
    if (parser.isSet(u"since"_s))
        return parsePeriod(parser.value(u"since"_s), until, now);
    const Result<Period> usual = parsePeriod(sinceByDefault, until, now);
    // An --until such as "3h" can lie before the default start. Then count the default span back from that
    // end.
    const Result<Timestamp> end = parsePastTime({}, until, now);
    return usual || !end ? usual : parsePeriod(sinceByDefault, toRfc3339(*end), now);
}

bool endsInThePast(const Invocation &invocation)
{
    const Timestamp now = systemNow();
    const Result<Period> period = periodOf(invocation, usualActivitySpan);
    return period && period->range.to < now;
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
