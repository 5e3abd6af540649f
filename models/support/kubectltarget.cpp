#include "models/support/kubectltarget.h"

#include "models/support/text.h"

namespace batchscope {

QString KubectlTarget::command(QStringList arguments) const
{
    if (!context.isEmpty())
        arguments.append(u"--context="_s + context);
    if (!kubeconfig.isEmpty())
        arguments.append(u"--kubeconfig="_s + kubeconfig);
    for (QString &argument : arguments)
        argument = shellQuoted(argument);
    return u"kubectl "_s + arguments.join(u' ');
}

} // namespace batchscope
