#pragma once

#include "models/analysis/contextlabel.h"
#include "models/credentials/contextdirectory.h"

#include <QDialog>

class QLineEdit;
class QPushButton;

namespace batchscope {

class TwoLineList;

/// Lists the contexts, to search and choose one, and to move them in and out of the keychain.
class ContextSwitcher : public QDialog
{
    Q_OBJECT

public:
    explicit ContextSwitcher(QWidget *parent);

    /// `labels` has one label for each context, in the same order.
    void setContexts(std::vector<KnownContext> contexts, std::vector<ContextLabel> labels,
                     const QString &current);
    void setKeychainOffered(bool offered);
    void open() override;

signals:
    void chosen(const QString &name);
    void importFileWanted();
    void importWanted(const batchscope::KnownContext &context);
    void closeFileWanted(const QString &path);
    void forgetWanted(const batchscope::KnownContext &context);

private:
    void showMatches(const QString &preferred);
    std::optional<KnownContext> highlighted() const;
    void choose();
    void updateKeychainButton();

    std::vector<KnownContext> m_contexts;
    std::vector<ContextLabel> m_labels;
    std::vector<size_t> m_matches;
    QString m_current;
    QLineEdit *m_search;
    TwoLineList *m_list;
    QPushButton *m_importFile;
    QPushButton *m_keychain;
    QPushButton *m_closeFile;
};

} // namespace batchscope
