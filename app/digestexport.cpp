#include "app/digestexport.h"

#include "models/session/periodreports.h"
#include "models/support/background.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/shell/digestdialog.h"

namespace batchscope {

void offerToSaveDigest(const Session &session, QWidget *window, const OnSaved &onSaved)
{
    const std::vector<ContextLabel> labels = session.workspace().labelsOf(session.directory().contexts);

    auto *dialog =
        new DigestDialog(labels, session.label().name, std::bind_front(&Session::now, &session), window);
    QObject::connect(
        dialog, &DigestDialog::chosen, window,
        [&session, window, onSaved](const DigestDialog::Choice &choice) {
            std::vector<KnownContext> contexts = session.directory().contexts;
            std::erase_if(contexts,
                          [&choice](const KnownContext &one) { return !choice.contexts.contains(one.name); });
            const UsageQuery query{.period = choice.period,
                                   .teamLabel = session.workspace().settings.preferences().teamLabel};
            onSaved(tr("The digest is being put together. You will be asked where to save it."));
            runInBackground(waitingPool(), window,
                            std::bind_front(digestOf, session.workspace(), contexts, query, session.now()),
                            [window, onSaved, format = choice.format](const Result<Digest> &digest) {
                                if (!digest) {
                                    onSaved(fail(digest.error()));
                                    return;
                                }
                                const QString suffix = format == DigestFormat::Pdf ? u"pdf"_s : u"html"_s;
                                offerToSave(window,
                                            pictureNameOf(digest->usage().scope(), u"digest"_s, suffix),
                                            drawDigest(*digest, format), onSaved);
                            });
        });
    dialog->open();
}

} // namespace batchscope
